package io.secstream.benchmarks.internal.rotation;

import io.secstream.benchmarks.internal.harness.LiveHeap;
import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.benchmarks.internal.harness.Testbed;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.wire.AppDefinition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.file.PathUtils;

/** How the key manager's time and memory grow with the number of devices. */
final class FleetGrowth {
  /** The fleets that call directly, and the one that calls over TLS. */
  record Sizes(int small, int large, int overTls) {}

  private record Times(double enrolSeconds, double rotateSeconds) {}

  private final Testbed testbed;
  private final Samples samples;
  private int apps;

  FleetGrowth(Testbed testbed, Samples samples) {
    this.testbed = testbed;
    this.samples = samples;
  }

  /** Returns the large fleet's figures over the small one's, by name. */
  Map<String, Double> measure(Sizes sizes, Consumer<String> progress) {
    progress.accept("Warming up the key manager");
    callDirectly(sizes.small() / 2, new Samples());
    for (int size : List.of(sizes.small(), sizes.large(), sizes.small())) {
      progress.accept("Enrolling and rotating %d devices".formatted(size));
      callDirectly(size, samples);
    }
    progress.accept("Enrolling and rotating %d devices over TLS".formatted(sizes.overTls()));
    callOverTls(sizes.overTls());

    Map<String, Double> ratios = new LinkedHashMap<>();
    for (String figure : List.of("enrol_time", "rotate_time", "memory", "store")) {
      String large = figure + "_" + Samples.label(sizes.large());
      String small = figure + "_" + Samples.label(sizes.small());
      ratios.put(
          large + "_vs_" + Samples.label(sizes.small()),
          samples.median(large) / samples.median(small));
    }
    return ratios;
  }

  private void callDirectly(int size, Samples into) {
    String app = "fleet-" + ++apps;
    Path folder = testbed.trustedDirectory(app);
    try (KeyCalls calls = new DirectCalls(folder, testbed.kafka())) {
      register(calls, app);
      long emptyBytes = LiveHeap.bytes();
      Times times = enrolAndRotate(calls, app, size);
      into.add("enrol_time_" + Samples.label(size), "s", times.enrolSeconds());
      into.add("rotate_time_" + Samples.label(size), "s", times.rotateSeconds());
      // The simulated devices are garbage by now, so what has been added is the key manager's.
      into.add("memory_" + Samples.label(size), "bytes", (double) (LiveHeap.bytes() - emptyBytes));
      into.add("store_" + Samples.label(size), "bytes", (double) PathUtils.sizeOfDirectory(folder));
    } catch (IOException e) {
      throw new RunFailedException("cannot measure the key store in " + folder + ": " + e, e);
    }
  }

  private void callOverTls(int size) {
    String app = "fleet-" + ++apps;
    try (KeyCalls calls = new TlsCalls(testbed.trustedDirectory(app), testbed.kafka())) {
      register(calls, app);
      Times times = enrolAndRotate(calls, app, size);
      samples.add("enrol_over_tls", "ms/device", times.enrolSeconds() * 1e3 / size);
      samples.add("rotate_over_tls", "ms/device", times.rotateSeconds() * 1e3 / size);
    }
  }

  private static void register(KeyCalls calls, String app) {
    calls.asOperator(
        Route.REGISTER,
        AppDefinition.newBuilder().setPlan(PlanJson.write(MinuteSums.named(app).plan())).build());
  }

  private static Times enrolAndRotate(KeyCalls calls, String app, int size) {
    SimulatedFleet fleet = new SimulatedFleet(calls, app, size);
    return new Times(secondsOf(fleet::enrol), secondsOf(fleet::rotate));
  }

  private static double secondsOf(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }
}
