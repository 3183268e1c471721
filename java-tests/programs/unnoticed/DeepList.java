public class DeepList {
    DeepList next;

    int length() { return next == null ? 1 : 1 + next.length(); }

    public static void main(String[] args) {
        DeepList head = null;
        for (int i = 0; i < Integer.getInteger("n", 8000); i++) {
            DeepList node = new DeepList();
            node.next = head;
            head = node;
        }
        System.out.println(head.length());
    }
}
