// expect race: FullHeap$Parcel.weight
// jvm: -Xmx56m
// The parcels need 28 MB, and 36 MB with the agent's fields. The write to one of the first is still known at the end.
public class FullHeap {
    static final class Parcel {
        int weight;
        int zone;
        int price;
    }

    public static void main(String[] args) throws InterruptedException {
        Parcel[] parcels = new Parcel[1_000_000];
        Parcel early = new Parcel();
        Thread reader = new Thread(() -> {
            try {
                Thread.sleep(1_500);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            System.out.println(early.weight > 0 ? "weighed" : "not weighed");
        });
        reader.start();
        for (int i = 0; i < parcels.length; i++) {
            Parcel parcel = i == 10_000 ? early : new Parcel();
            parcel.weight = 1 + i;
            parcel.zone = i % 5;
            parcel.price = parcel.weight * parcel.zone;
            parcels[i] = parcel;
        }
        reader.join();
        System.out.println(parcels[parcels.length - 1].price);
    }
}
