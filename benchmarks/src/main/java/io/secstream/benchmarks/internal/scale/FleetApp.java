package io.secstream.benchmarks.internal.scale;

import io.secstream.benchmarks.internal.harness.AnswerSheet;
import io.secstream.benchmarks.internal.harness.StreamRecords;
import io.secstream.benchmarks.internal.harness.Testbed;
import io.secstream.benchmarks.internal.pipeline.MeterLoad;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Site;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.kafka.StageOffsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InterruptException;

/** The running query with its fleet. It is fed minute by minute, and checks every hour's sums. */
final class FleetApp implements AutoCloseable {
  private static final Duration STANDSTILL = Duration.ofMinutes(2);

  private final Site site;
  private final Deployment deployment;
  private final Topic topic;
  private final Meters meters;
  private final ResultReader results;
  private final Producer<byte[], byte[]> producer;
  private final AnswerSheet<HourlySum> answers = new AnswerSheet<>();

  /** Each meter's total in the open hour, by a plain computation. */
  private final long[] totals;

  private int hour;
  private int minuteOfHour;
  private long readings;
  private boolean writing;

  /** Returns once both tiers run. */
  FleetApp(Testbed testbed, Scheme scheme, int devices) {
    String name = scheme.name().toLowerCase(Locale.ROOT) + "-" + devices;
    LoadedApp app =
        LoadedApp.of(
            HourlySum.topology(name),
            CompileOptions.defaults()
                .withPartitions(ScaleBenchmark.PARTITIONS)
                .withAdditive(scheme));
    site = Site.embedded(testbed.cluster(), testbed.trustedDirectory(name), null);
    deployment = Deployment.forFiles(app, site);
    deployment.start();
    DeviceContract contract = app.plan().contract("readings");
    topic = contract.topic();
    testbed.freePromptly(topic.name());
    meters =
        scheme.isPaillier()
            ? new PooledMeters(deployment, contract, devices)
            : new FreshMeters(deployment, contract, devices);
    totals = new long[devices];
    results = deployment.results();
    producer = testbed.newBacklogProducer(name);
    writeWatermark();
    workOff();
  }

  Plan plan() {
    return deployment.plan();
  }

  int devices() {
    return totals.length;
  }

  /** Writes a reading of every meter, which the app does not see before {@link #workOff}. */
  void writeMinute() {
    int minute = hour * HourlySum.MINUTES_PER_HOUR + minuteOfHour++;
    for (int meter = 0; meter < totals.length; meter++) {
      totals[meter] += Meters.watts(meter, minute);
      write(meters.next(meter, minute));
    }
    readings += totals.length;
    producer.flush();
  }

  /** Writes the watermark of the minutes written so far. */
  void writeWatermark() {
    marksOf(watermarkMillis()).forEach(this::write);
  }

  /** Writes the watermark that ends the hour, and expects each meter's sum. */
  void writeEndOfHour() {
    long start = HourlySum.hourStartMillis(hour++);
    answers.expect(
        IntStream.range(0, totals.length)
            .mapToObj(meter -> new HourlySum(start, MeterLoad.name(meter), totals[meter]))
            .toList());
    Arrays.fill(totals, 0);
    minuteOfHour = 0;
    writeWatermark();
  }

  /** Lets the app see what has been written, and returns once all its results have been checked. */
  void workOff() {
    commit();
    answers.await((wait, sums) -> results.poll(wait, result -> sums.accept(HourlySum.of(result))));
    results.readUntil(
        () -> results.watermarkMillis() >= watermarkMillis(),
        result -> answers.check(HourlySum.of(result)));
    if (results.tally().getReadings() != readings) {
      throw new RunFailedException(
          "the benchmark sent %d readings, but the cloud counted %d"
              .formatted(readings, results.tally().getReadings()));
    }
  }

  /**
   * Ends the hour in the first partition alone, and returns once the trusted tier holds its sums.
   */
  void endHourInFirstPartition() {
    write(marksOf(HourlySum.hourStartMillis(hour + 1)).get(0));
    commit();
    try (StageOffsets offsets = new StageOffsets(deployment.kafka(), plan())) {
      if (!offsets.awaitProcessed(STANDSTILL)) {
        throw new RunFailedException("the benchmark's app stands still");
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  @Override
  public void close() {
    try (site;
        results;
        producer) {
      deployment.stop();
    }
  }

  private long watermarkMillis() {
    return HourlySum.timeMillis(hour * HourlySum.MINUTES_PER_HOUR + minuteOfHour);
  }

  private List<ProducerRecord<byte[], byte[]>> marksOf(long epochMillis) {
    return StreamRecords.watermark(topic, deployment.ingressKey(), epochMillis);
  }

  /** A send that fails is not awaited: it shows as a wrong result. */
  private void write(ProducerRecord<byte[], byte[]> record) {
    if (!writing) {
      producer.beginTransaction();
      writing = true;
    }
    var unused = producer.send(record);
  }

  private void commit() {
    producer.commitTransaction();
    writing = false;
  }
}
