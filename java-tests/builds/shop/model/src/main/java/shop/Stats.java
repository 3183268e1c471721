package shop;

import dev.racewit.AcceptRace;

/** Each field has a race that the shop lives with. */
public class Stats {
    @AcceptRace("Statistics may be a little off.")
    private int visits;
    private String lastPage;
    private boolean used;

    public void visit(String page) {
        visits++;
        lastPage = page;
    }

    public void markUsed() {
        used = true;
    }
}
