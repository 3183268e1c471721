// Identity hashes decide which worker gets which job, in the replay too.
// expect race: IdentityOrder$Job.progress
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

public class IdentityOrder {
    static class Job {
        int progress;
    }

    public static void main(String[] args) throws Exception {
        Job first = new Job();
        Set<Job> jobs = new HashSet<>();
        jobs.add(first);
        for (int i = 0; i < 5; i++) {
            jobs.add(new Job());
        }
        List<Thread> workers = new ArrayList<>();
        for (Job job : jobs) {
            Thread worker = new Thread(() -> job.progress = 1);
            workers.add(worker);
            worker.start();
        }
        first.progress = 2;
        for (Thread worker : workers) {
            worker.join();
        }
    }
}
