// Reflection and serialisation see the classes as they were written.
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

public class Mirrors {
    static class Account extends ArrayList<String> implements Cloneable {
        static int opened = 1;
        int balance;

        synchronized void deposit() {
            balance++;
        }
    }

    static class Plain implements Serializable {
        long total = 3;
    }

    static void describe(Class<?> type) {
        System.out.println(Arrays.stream(type.getDeclaredFields()).map(Field::toString).sorted().toList());
        System.out.println(Arrays.stream(type.getDeclaredMethods()).map(Method::toString).sorted().toList());
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> type : List.of(Account.class, Plain.class, Thread.class, Class.class, AtomicInteger.class)) {
            describe(type);
        }
        System.out.println(ObjectStreamClass.lookup(Account.class) + " " + ObjectStreamClass.lookup(Plain.class));
        Account account = new Account();
        account.deposit();
        account.add("entry");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Object[] {account, account.clone(), new Plain(), new AtomicInteger(2)});
        }
        System.out.println(Arrays.toString(bytes.toByteArray()));
        Object[] copies = (Object[]) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        System.out.println(((Account) copies[1]).balance + " " + ((Plain) copies[2]).total);
    }
}
