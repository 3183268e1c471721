// jars: io.reactivex.rxjava3:rxjava:3.1.10,org.reactivestreams:reactive-streams:1.0.4
// fixed: io.reactivex.rxjava3:rxjava:3.1.11,org.reactivestreams:reactive-streams:1.0.4
// bug: A ReplaySubject appends its completion marker to the buffer before it sets the done flag. An observer that
//   replays in between is handed the marker as an item.
// reference: https://github.com/ReactiveX/RxJava/issues/7878
// finding: ReplaySubject
import io.reactivex.rxjava3.observers.TestObserver;
import io.reactivex.rxjava3.subjects.ReplaySubject;

public class Driver {
    public static void main(String[] args) throws Exception {
        ReplaySubject<String> alone = ReplaySubject.create(); // the same operations on one thread first
        alone.onNext("news");
        alone.onComplete();
        alone.test().assertResult("news");

        ReplaySubject<String> subject = ReplaySubject.create();
        TestObserver<String> observer = new TestObserver<>();
        subject.onNext("news");
        Thread publisher = new Thread(subject::onComplete);
        Thread subscriber = new Thread(() -> subject.subscribe(observer));
        publisher.start();
        subscriber.start();
        publisher.join();
        subscriber.join();
        observer.assertResult("news");
    }
}
