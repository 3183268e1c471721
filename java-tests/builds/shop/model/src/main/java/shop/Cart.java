package shop;

/** It has the bug: two threads that add at once can lose an item. */
public class Cart {
    private int count;

    public void add() {
        count++;
    }

    public int size() {
        return count;
    }
}
