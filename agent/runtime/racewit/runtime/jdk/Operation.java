package racewit.runtime.jdk;

import racewit.runtime.vm.Records;

/**
 * What a call to a JDK method means. A call has two steps: one that opens it, and one that closes it after it has
 * called back into instrumented code. With no call back, the first stands for all of it.
 */
public interface Operation {
    /** Finds the object that the call is about. Gives false if this call means nothing after all. */
    default boolean locate(Call call) {
        call.about(call.target());
        return true;
    }

    /** The call is about to begin, and in a replay it is its turn. */
    default void before(Call call) {
    }

    /** Whether it is logged as it begins, so that others may go on while it blocks. */
    default boolean opens() {
        return false;
    }

    /** The JDK's code has come to a point that the agent marked, where the call takes effect. */
    default void point(Call call, Object subject) {
    }

    /** The call is about to run instrumented code for the first time. */
    default void calledBack(Call call) {
        call.unlock();
        if (!opens()) {
            call.thread.log.add(Records.MARK, call.site, call.visit, 0);
        }
    }

    /** The call has returned a reference, or a primitive in {@link Call#result}, which this may change. */
    default void after(Call call, Object result) {
    }

    /** The call has thrown. */
    default void failed(Call call) {
    }

    /** The call is over. An operation that was made for it alone lets go of the program's objects. */
    default void closed() {
    }
}
