// Four independent branches make 16 paths for a small key and 32 for a large one. The last branch is infeasible for
// a small key, so what the search learns there must not prune the paths of a large one.
// args: 0 0 0 0 0

public class FourOptions {
    public static void main(String[] args) {
        int score = 0;
        int key = Integer.parseInt(args[4]);
        if (key > 100) {
            score = -1;
        }
        score += Integer.parseInt(args[0]) > 0 ? 1 : 0;
        score += Integer.parseInt(args[1]) > 0 ? 2 : 0;
        score += Integer.parseInt(args[2]) > 0 ? 4 : 0;
        score += Integer.parseInt(args[3]) > 0 ? 8 : 0;
        if (key == 4711) {
            score = 0;
        }
        System.out.println(score);
    }
}
