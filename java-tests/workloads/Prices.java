import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** Clerks price orders from tables that nobody changes, and book each under a lock. The argument is an order's size. */
public class Prices {
    static int planted;

    static final class Article {
        int price;
        Integer group;
    }

    private final Article[] articles = new Article[2_000];
    private final Map<Integer, Integer> rebates = new HashMap<>();
    private long takings;

    public static void main(String[] args) throws InterruptedException {
        int items = args.length == 0 ? 50 : Integer.parseInt(args[0]);
        Prices shop = new Prices();
        for (int i = 0; i < shop.articles.length; i++) {
            shop.articles[i] = new Article();
            shop.articles[i].price = 100 + i;
            shop.articles[i].group = i % 50;
            shop.rebates.put(i % 50, i % 7);
        }
        Thread[] clerks = new Thread[2];
        for (int t = 0; t < clerks.length; t++) {
            int id = t;
            clerks[t] = new Thread(() -> {
                planted = id + 1;
                SplittableRandom random = new SplittableRandom(id);
                for (int order = 0; order < 20_000; order++) {
                    shop.book(shop.price(random, items));
                }
            });
            clerks[t].start();
        }
        for (Thread clerk : clerks) {
            clerk.join();
        }
        System.out.println(shop.takings);
    }

    long price(SplittableRandom random, int items) {
        long sum = 0;
        for (int item = 0; item < items; item++) {
            Article article = articles[random.nextInt(articles.length)];
            sum += article.price - rebates.get(article.group);
        }
        return sum;
    }

    synchronized void book(long sum) {
        takings += sum;
    }
}
