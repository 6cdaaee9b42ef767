package io.secstream.cli.internal.command;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.Site;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Fleet;
import io.secstream.device.internal.KafkaTransport;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.runtime.internal.kafka.AppWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Registers an app of meters, and sends in their names. */
final class Meters implements AutoCloseable {
  private static final String READINGS =
      """
      streams:
        readings:
          device: meter
          time: ts
          lateness: 0s
          corrections: 1h
          fields:
            meter: {type: string, sensitivity: low}
            ts:    {type: timestamp}
            kw:    {type: decimal, scale: 2, min: -100, max: 100}
      """;

  final Deployment deployment;
  private final DeviceContract contract;
  private final Fleet fleet;
  private final KafkaTransport transport;

  Meters(Site site, Path directory, String yaml) throws IOException {
    Path file = write(directory, yaml);
    deployment =
        Deployment.forFiles(
            LoadedApp.load(file.toString(), CompileOptions.defaults().withTrustedPartitions(2)),
            site);
    contract = deployment.plan().contract("readings");
    fleet = new Fleet(deployment::enrol);
    transport = new KafkaTransport(site.kafka().settings());
  }

  static Path write(Path directory, String yaml) throws IOException {
    return Files.writeString(directory.resolve("app.yaml"), READINGS + yaml);
  }

  List<Outgoing> reading(String meter, String time, int kw) {
    Map<String, Object> reading = Map.of("meter", meter, "ts", at(time), "kw", kw);
    return Draft.encrypt(List.of(fleet.draft(contract, contract.inFieldOrder(reading))));
  }

  void send(String meter, String time, int kw) throws IOException {
    send(reading(meter, time, kw));
  }

  void send(List<Outgoing> records) throws IOException {
    records.forEach(transport::send);
    transport.flush();
  }

  void watermark(String time) throws IOException {
    send(
        Outgoing.everyPartition(
            contract.topic(),
            deployment.ingressKey(),
            Envelopes.watermark(at(time).toEpochMilli())));
  }

  void end() throws IOException {
    send(Outgoing.everyPartition(contract.topic(), deployment.ingressKey(), Envelopes.end()));
  }

  /** Writes what a cloud partition writes when it cannot go on. */
  void reportCloudFailure(String reason) {
    try (AppWriter writer = new AppWriter(deployment.kafka())) {
      StageRecord.Builder record =
          StageRecord.newBuilder()
              .setVersion(Format.STAGE_RECORD.version())
              .setStream("readings")
              .setContract(Contracts.id(contract))
              .setFailure(reason);
      writer.append(
          deployment.plan().stage("trusted").input(), List.of(record.build().toByteArray()));
    }
  }

  @Override
  public void close() {
    transport.close();
    deployment.stop();
  }

  private static Instant at(String time) {
    return Instant.parse("2025-01-06T" + time + ":00Z");
  }
}
