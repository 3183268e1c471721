// Boxes pass between Kotlin coroutines on the default dispatcher, through deferred results and a channel.
// library: org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.9.0
// allow race: kotlin*
import java.util.ArrayList;
import java.util.List;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.CoroutineStart;
import kotlinx.coroutines.Deferred;
import kotlinx.coroutines.Dispatchers;
import kotlinx.coroutines.GlobalScope;
import kotlinx.coroutines.channels.Channel;
import kotlinx.coroutines.channels.ChannelKt;

public class CoroutineHandOff {
    static class Box {
        int value;
    }

    public static void main(String[] args) throws Exception {
        Channel<Box> channel =
                ChannelKt.Channel(Channel.UNLIMITED, kotlinx.coroutines.channels.BufferOverflow.SUSPEND, null);
        List<Deferred<Box>> results = new ArrayList<>();
        for (int i = 1; i <= 3; i++) {
            Box input = new Box();
            input.value = i;
            results.add(BuildersKt.async(GlobalScope.INSTANCE, Dispatchers.getDefault(), CoroutineStart.DEFAULT,
                    (scope, next) -> {
                Box sent = new Box();
                sent.value = input.value++;
                channel.send(sent, (kotlin.coroutines.Continuation) next);
                return input;
            }));
        }
        int sum = 0;
        for (Deferred<Box> result : results) {
            Box received = BuildersKt.runBlocking(EmptyCoroutineContext.INSTANCE,
                    (scope, next) -> channel.receive(next));
            Box awaited = BuildersKt.runBlocking(EmptyCoroutineContext.INSTANCE, (scope, next) -> result.await(next));
            sum += received.value + awaited.value;
        }
        System.out.println(sum);
    }
}
