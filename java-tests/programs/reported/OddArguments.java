// It races only if its arguments arrive exactly as they were given.

public class OddArguments {
    static int total;

    public static void main(String[] args) throws Exception {
        if (String.join("|", args).equals("two  spaces|it's \"$HOME\" <b>&amp;||back\\slash *")) {
            Staggered.run(() -> total = 30, () -> total = 5);
        }
    }
}
