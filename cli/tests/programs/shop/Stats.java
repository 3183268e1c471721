package shop;

import dev.racewit.AcceptRace;

class Stats {
    @AcceptRace("Statistics may be a little off.")
    static int visits;
}
