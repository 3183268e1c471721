// Formatters that are made when they are first needed, some of them out of others.

import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;

public class LazyFormatters {
    static DateTimeFormatter year;
    static DateTimeFormatter month;
    static DateTimeFormatter date;

    static DateTimeFormatter year() {
        if (year == null) {
            year = DateTimeFormatter.ofPattern("yyyy");
        }
        return year;
    }

    static DateTimeFormatter month() {
        if (month == null) {
            month = DateTimeFormatter.ofPattern("MM");
        }
        return month;
    }

    static DateTimeFormatter date() {
        if (date == null) {
            date = new DateTimeFormatterBuilder().append(year()).append(month()).toFormatter();
        }
        return date;
    }

    static void first() throws Exception {
        date();
    }

    static void second() throws Exception {
        year();
        date();
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(LazyFormatters::first, LazyFormatters::second);
    }
}
