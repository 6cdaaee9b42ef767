package io.secstream.benchmarks.internal.scale;

import io.secstream.benchmarks.internal.harness.Effort;
import io.secstream.benchmarks.internal.harness.LiveHeap;
import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.benchmarks.internal.harness.Testbed;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.kafka.TopicReader;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a device costs an app that keeps up. Unlike in a backlog, each reading then changes state
 * that is stored before that device's next reading comes.
 */
final class StandingCosts {
  private static final int TIMED_MINUTES = 3;

  private final Testbed testbed;
  private final FleetApp app;
  private final Samples samples;
  private final String series;
  private final Stage cloud;
  private final Stage trusted;

  StandingCosts(Testbed testbed, FleetApp app, Samples samples, String series) {
    this.testbed = testbed;
    this.app = app;
    this.samples = samples;
    this.series = series;
    this.cloud = app.plan().stagesIn(Tier.CLOUD).get(0);
    this.trusted = app.plan().stagesIn(Tier.TRUSTED).get(0);
  }

  /** Plays one hour. {@code emptyHeapBytes} is from before the app's first reading. */
  void measure(long emptyHeapBytes) {
    long idleHeapBytes = LiveHeap.bytes();
    addPerDevice("idle_heap", "bytes/device", idleHeapBytes - emptyHeapBytes);
    app.writeMinute();
    app.writeWatermark();
    app.workOff();
    for (int minute = 0; minute < TIMED_MINUTES; minute++) {
      measureMinute();
    }
    addPerDevice("state", "bytes/device", storedBytes(app.plan().stateTopic(cloud)));
    long windowHeapBytes = LiveHeap.bytes() - idleHeapBytes;
    addPerDevice("cloud_heap", "bytes/device", windowHeapBytes);
    measureEndOfHour(idleHeapBytes, windowHeapBytes);
  }

  private void measureMinute() {
    Topic state = app.plan().stateTopic(cloud);
    long streamBytes = testbed.logBytes(cloud.input());
    long stateBytes = testbed.logBytes(state);
    app.writeMinute();
    app.writeWatermark();
    add("reading", Effort.of(app::workOff));
    addPerDevice(
        "reading_stream_log", "bytes/reading", testbed.logBytes(cloud.input()) - streamBytes);
    addPerDevice("reading_state_log", "bytes/reading", testbed.logBytes(state) - stateBytes);
  }

  /**
   * The trusted tier holds a partition's sums until the last partition's come, so the hour ends in
   * two steps, and the heap is taken between them.
   */
  private void measureEndOfHour(long idleHeapBytes, long windowHeapBytes) {
    long logBytes = derivedLogBytes();
    Effort first = Effort.of(app::endHourInFirstPartition);
    double ended = 1.0 / cloud.input().partitions();
    addPerDevice(
        "trusted_heap",
        "bytes/device",
        (LiveHeap.bytes() - idleHeapBytes - (1 - ended) * windowHeapBytes) / ended);
    app.writeEndOfHour();
    add("result", first.plus(Effort.of(app::workOff)));
    addPerDevice("result_logs", "bytes/result", derivedLogBytes() - logBytes);
  }

  private long derivedLogBytes() {
    return Stream.of(
            trusted.input(),
            trusted.output(),
            app.plan().stateTopic(cloud),
            app.plan().stateTopic(trusted))
        .mapToLong(testbed::logBytes)
        .sum();
  }

  /** The keys and values that compaction would leave. */
  private long storedBytes(Topic state) {
    return IntStream.range(0, state.partitions())
        .mapToObj(partition -> TopicReader.latestValues(testbed.kafka(), state, partition))
        .mapToLong(
            latest ->
                latest.entrySet().stream()
                    .mapToLong(
                        entry -> entry.getKey().toBytes().length + (long) entry.getValue().length)
                    .sum())
        .sum();
  }

  private void add(String each, Effort effort) {
    String unit = "µs/" + each;
    addPerDevice(each + "_cloud_cpu", unit, effort.cloud() * 1e6);
    addPerDevice(each + "_trusted_cpu", unit, effort.trusted() * 1e6);
    addPerDevice(each + "_broker_cpu", unit, effort.broker() * 1e6);
    addPerDevice(each + "_jvm_cpu", unit, effort.jvm() * 1e6);
  }

  private void addPerDevice(String figure, String unit, Number total) {
    samples.add(series + "_" + figure, unit, total.doubleValue() / app.devices());
  }
}
