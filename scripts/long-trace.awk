# Writes a text trace of about `events` events, with four races and one deadlock: awk -v events=1000000 -f THIS
#
# Eight workers use private variables, read a shared table, update counters under striped locks, and pass messages.

# Prints the events of one thread, which are separated by spaces, at consecutive lines of a source file.
function run(thread, line, text,    ops, count, i, parts) {
    count = split(text, ops, " ")
    for (i = 1; i <= count; i++) {
        if (split(ops[i], parts, "=") == 2) print "T" thread "|" parts[1] "|" line + i "|" parts[2]
        else print "T" thread "|" ops[i] "|" line + i
    }
    written += count
}

function work_until(limit,    worker, item, dice) {
    while (written < limit) {
        worker = 1 + int(8 * rand())
        item = int(4096 * rand())
        dice = rand()
        if (dice < 0.68) {
            run(worker, 100, "r(t" item % 64 ") r(o" worker "_" item ") w(o" worker "_" item ")")
        } else if (dice < 0.98) {
            run(worker, 110, "acq(s" item % 16 ") r(c" item ") w(c" item ") rel(s" item % 16 ")")
        } else if (dice < 0.995) {
            messages++
            run(worker, 120, "w(m" messages ") acq(box) w(b" messages ") rel(box)")
            run(1 + worker % 8, 130, "acq(box) r(b" messages ") rel(box) r(m" messages ")")
        } else {
            run(worker, 140, "w(frequent)")
        }
    }
}

BEGIN {
    srand(1)
    for (thread = 1; thread <= 9; thread++) run(0, 0, "fork(T" thread ")")
    run(9, 200, "w(distant) acq(gate) rel(gate)")
    work_until(events / 2)

    run(1, 210, "acq(turn) w(inverted) rel(turn)")
    run(2, 220, "acq(turn) rel(turn) r(inverted)")

    run(3, 230, "vw(ready)=1")
    run(4, 240, "w(masked) vw(ready)=1")
    run(5, 250, "vr(ready)=1 w(masked)")

    run(6, 260, "acq(left) acq(right) rel(right) rel(left)")
    run(7, 270, "acq(right) acq(left) rel(left) rel(right)")

    work_until(events)
    run(8, 280, "acq(gate) rel(gate) w(distant)")
}
