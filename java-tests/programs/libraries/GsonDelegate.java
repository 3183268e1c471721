// With only a deserializer registered, the adapter for writing is looked up lazily and kept in a plain field.
// library: com.google.code.gson:gson:2.8.9
// fixed by: com.google.code.gson:gson:2.9.0
// expect race: com.google.gson.internal.bind.TreeTypeAdapter.delegate
// allow race: com.google.gson.*
// allow race: java.util.LinkedHashMap
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;

public class GsonDelegate {
    static class Price {
        int cents = 250;
    }

    public static void main(String[] args) throws Exception {
        JsonDeserializer<Price> reader = (json, type, context) -> new Price();
        Gson gson = new GsonBuilder().registerTypeAdapter(Price.class, reader).create();
        gson.getAdapter(Price.class);
        Thread other = new Thread(() -> gson.toJson(new Price()));
        other.start();
        Thread.sleep(300);
        String json = gson.toJson(new Price());
        other.join();
        System.out.println(json);
    }
}
