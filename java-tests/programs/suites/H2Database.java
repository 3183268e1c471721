// Three clients fill and update a table of an H2 database.
// library: com.h2database:h2:2.3.232
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

public class H2Database {
    static final String URL = "jdbc:h2:mem:shop;LOCK_TIMEOUT=600000";

    static void serve(int client) {
        try (Connection connection = DriverManager.getConnection(URL)) {
            PreparedStatement insert = connection.prepareStatement("insert into orders values (?, ?)");
            PreparedStatement update = connection.prepareStatement("update orders set total = total + 1 where id = ?");
            for (int i = 0; i < 50; i++) {
                insert.setInt(1, client * 1000 + i);
                insert.setInt(2, i);
                insert.execute();
                update.setInt(1, client * 1000 + i / 2);
                update.execute();
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    public static void main(String[] args) throws Exception {
        try (Connection connection = DriverManager.getConnection(URL)) {
            connection.createStatement().execute("create table orders (id int primary key, total int)");
            List<Thread> clients = new ArrayList<>();
            for (int client = 0; client < 3; client++) {
                int number = client;
                clients.add(new Thread(() -> serve(number)));
                clients.get(client).start();
            }
            for (Thread client : clients) {
                client.join();
            }
            ResultSet result = connection.createStatement().executeQuery("select count(*), sum(total) from orders");
            result.next();
            System.out.println(result.getInt(1) + " " + result.getInt(2));
        }
    }
}
