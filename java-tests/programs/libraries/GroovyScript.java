// A Groovy script, compiled as the program runs, increments a field from two closures with no lock.
// library: org.apache.groovy:groovy:4.0.28
// expect race: Tally.count
// allow race: org.codehaus.groovy.*
// allow race: org.apache.groovy.*
// allow race: groovy.*
// allow race: Tally.*
// allow race: Script1*
import groovy.lang.GroovyShell;

public class GroovyScript {
    public static void main(String[] args) {
        System.out.println(new GroovyShell().evaluate("""
            @groovy.transform.CompileStatic
            class Tally implements Runnable {
                int count
                void run() { count = count + 1 }
                static int twice() {
                    Tally tally = new Tally()
                    Thread other = new Thread(tally)
                    other.start()
                    Thread.sleep(200)
                    tally.run()
                    other.join()
                    tally.count
                }
            }
            Tally.twice()
            """));
    }
}
