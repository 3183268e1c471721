// Short-lived arrays: a million numbers each have their digits counted in an array of their own.
public class Digits {
    int planted;

    public static void main(String[] args) throws InterruptedException {
        Digits shared = new Digits();
        Thread bystander = new Thread(() -> shared.planted = 1);
        bystander.start();
        long sevens = 0;
        for (int number = 0; number < 1_000_000; number++) {
            if (number == 654_321) shared.planted = 2;
            sevens += count(number)[7];
        }
        bystander.join();
        System.out.println(sevens);
    }

    static int[] count(int number) {
        int[] counts = new int[10];
        for (int rest = number; rest > 0; rest /= 10) counts[rest % 10]++;
        return counts;
    }
}
