package io.secstream.cli.internal.live;

import static java.util.stream.Collectors.joining;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Site;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Fleet;
import io.secstream.device.internal.KafkaTransport;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Tally;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An app that runs on a real cluster while a test sends it readings, marks and tables. */
final class LiveApp implements AutoCloseable {
  private final Site site;
  private final Deployment deployment;
  private final DeviceContract contract;
  private final Fleet fleet;
  private final KafkaTransport transport;
  private final ResultReader reader;
  private final List<Result> results = new ArrayList<>();

  LiveApp(String yaml, EmbeddedCluster cluster, Path directory, URI redis) throws IOException {
    Path file = Files.writeString(directory.resolve("app.yaml"), yaml);
    LoadedApp app = LoadedApp.load(file.toString(), CompileOptions.defaults());
    site = Site.embedded(cluster, directory.resolve("trusted"), redis);
    deployment = Deployment.forFiles(app, site);
    deployment.start();
    contract = app.plan().contract("readings");
    fleet = new Fleet(deployment::enrol);
    transport = new KafkaTransport(deployment.kafka().settings());
    reader = deployment.results();
  }

  void send(String meter, String time, int kw) throws IOException {
    Map<String, Object> reading = Map.of("meter", meter, "ts", at(time), "kw", kw);
    send(Draft.encrypt(List.of(fleet.draft(contract, contract.inFieldOrder(reading)))));
  }

  void watermark(String time) throws IOException {
    send(
        Outgoing.everyPartition(
            contract.topic(),
            deployment.ingressKey(),
            Envelopes.watermark(at(time).toEpochMilli())));
  }

  void publish(String table, String from, List<List<Object>> rows) {
    List<List<Value>> values =
        rows.stream().map(row -> row.stream().map(Value::from).toList()).toList();
    deployment.publish(table, values, at(from).toEpochMilli());
  }

  /** Waits until a query's latest revision is this one. */
  void await(String query, String revision) {
    reader.readUntil(() -> revisions(query).contains(revision), results::add);
  }

  Tally end() throws IOException {
    send(Outgoing.everyPartition(contract.topic(), deployment.ingressKey(), Envelopes.end()));
    reader.readUntil(reader::hasEnded, results::add);
    return reader.tally();
  }

  /** All that a query has given, each as its revision and its values. */
  List<String> revisions(String query) {
    return results.stream()
        .filter(result -> result.node().equals(query))
        .map(
            result ->
                "#"
                    + result.revision()
                    + result.values().stream()
                        .map(value -> " " + value.toText(ZoneOffset.UTC))
                        .collect(joining()))
        .toList();
  }

  @Override
  public void close() {
    transport.close();
    reader.close();
    deployment.stop();
    site.close();
  }

  private void send(List<Outgoing> records) throws IOException {
    records.forEach(transport::send);
    transport.flush();
  }

  private static Instant at(String time) {
    return Instant.parse("2025-01-06T" + time + ":00Z");
  }
}
