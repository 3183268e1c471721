// A dynamic Groovy script, compiled as the program runs. One field races; a lock, a latch and a join order the rest.
// library: org.apache.groovy:groovy:4.0.28
// expect race: Tally.count
// allow race: org.codehaus.groovy.*
// allow race: org.apache.groovy.*
// allow race: groovy.*
// allow race: Tally.$*
// allow race: Tally.metaClass
// allow race: Script1*
import groovy.lang.GroovyShell;

public class GroovyScript {
    public static void main(String[] args) {
        System.out.println(new GroovyShell().evaluate("""
            import java.util.concurrent.*
            class Tally implements Runnable {
                final lock = new java.util.concurrent.locks.ReentrantLock()
                final latch = new CountDownLatch(2)
                int count, locked, last
                void run() {
                    count = 1
                    lock.lock()
                    locked += 1
                    lock.unlock()
                    latch.countDown()
                }
                int twice() {
                    def other = new Thread(this)
                    other.start()
                    Thread.sleep(1000)
                    run()
                    latch.await()
                    last = locked
                    other.join()
                    count + last
                }
            }
            new Tally().twice()
            """));
    }
}
