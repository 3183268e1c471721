// jars: com.google.code.gson:gson:2.10
// fixed: com.google.code.gson:gson:2.10.1
// bug: For two types that refer to each other, the inner type's adapter is put in the shared cache while it still
//   points to an empty placeholder for the outer one. Another thread that uses it then gets IllegalStateException.
// reference: https://github.com/google/gson/pull/1832
// finding: FutureTypeAdapter
import com.google.gson.Gson;
import java.util.concurrent.FutureTask;

public class Driver {
    static class Team {
        String name = "red";
        Player captain;
    }

    static class Player {
        int number = 7;
        Team team;
    }

    public static void main(String[] args) throws Exception {
        Team team = new Team();
        Player player = new Player();
        player.team = team;
        Gson own = new Gson(); // the same operations on one thread first
        FutureTask<String> alone = new FutureTask<>(() -> own.toJson(team) + own.toJson(player));
        alone.run();
        String expected = alone.get();

        Gson shared = new Gson();
        FutureTask<String> first = new FutureTask<>(() -> shared.toJson(team));
        new Thread(first).start();
        FutureTask<String> second = new FutureTask<>(() -> shared.toJson(player));
        new Thread(second).start();
        String got = first.get() + second.get();
        if (!got.equals(expected)) {
            throw new AssertionError(got);
        }
    }
}
