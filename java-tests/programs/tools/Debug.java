// Runs Ancient with these JVM options under a debugger, and prints a local variable at a breakpoint.
import com.sun.jdi.Bootstrap;
import com.sun.jdi.Method;
import com.sun.jdi.StackFrame;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.LaunchingConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import java.util.Map;

public class Debug {
    public static void main(String[] args) throws Exception {
        LaunchingConnector connector = Bootstrap.virtualMachineManager().defaultConnector();
        Map<String, Connector.Argument> settings = connector.defaultArguments();
        settings.get("options").setValue(String.join(" ", args));
        settings.get("main").setValue("Ancient");
        VirtualMachine jvm = connector.launch(settings);
        ClassPrepareRequest loading = jvm.eventRequestManager().createClassPrepareRequest();
        loading.addClassFilter("Ancient");
        loading.enable();
        for (EventSet events = jvm.eventQueue().remove(); ; events = jvm.eventQueue().remove()) {
            for (Event event : events) {
                if (event instanceof ClassPrepareEvent prepared) {
                    Method main = prepared.referenceType().methodsByName("main").get(0);
                    jvm.eventRequestManager().createBreakpointRequest(main.allLineLocations().get(4)).enable();
                } else if (event instanceof BreakpointEvent stop) {
                    StackFrame frame = stop.thread().frame(0);
                    System.out.println(frame.location()
                            + " seen = " + frame.getValue(frame.visibleVariableByName("seen")));
                } else if (event instanceof VMDisconnectEvent) {
                    jvm.process().getErrorStream().transferTo(System.err);
                    return;
                }
            }
            events.resume();
        }
    }
}
