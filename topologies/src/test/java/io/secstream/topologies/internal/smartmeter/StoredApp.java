package io.secstream.topologies.internal.smartmeter;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.cloud.CloudStage;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.StageDefinition;
import io.secstream.runtime.internal.stage.StagePartition;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.table.TableStore;
import io.secstream.runtime.internal.trusted.ResultFeed;
import io.secstream.runtime.internal.trusted.TrustedStage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * All that an app with one partition a topic has stored, and the real stages to carry on from it.
 * On disk it is a folder with the plan, the trusted tier's keys and a file for each topic, whose
 * lines are records in hex: the value, after the key and a space in a state topic.
 */
final class StoredApp {
  private static final HexFormat HEX = HexFormat.of();

  private final Plan plan;
  private final TrustedBundle keys;
  private final Map<Topic, List<String>> topics = new HashMap<>();

  StoredApp(Plan plan, TrustedBundle keys) {
    this.plan = plan;
    this.keys = keys;
  }

  static StoredApp read(Path folder) throws IOException {
    StoredApp app =
        new StoredApp(
            PlanJson.read(Files.readString(folder.resolve("plan.json"))),
            TrustedBundle.parse(
                SecretBytes.copyOf(
                    HEX.parseHex(Files.readString(folder.resolve("trusted-bundle.hex")).strip()))));
    for (Topic topic : app.allTopics()) {
      app.lines(topic).addAll(Files.readAllLines(folder.resolve(topic.name() + ".hex")));
    }
    return app;
  }

  void write(Path folder) throws IOException {
    Files.createDirectories(folder);
    Files.writeString(folder.resolve("plan.json"), PlanJson.write(plan) + "\n");
    Files.writeString(
        folder.resolve("trusted-bundle.hex"), HEX.formatHex(keys.toBytes().reveal()) + "\n");
    for (Topic topic : allTopics()) {
      Files.write(folder.resolve(topic.name() + ".hex"), lines(topic));
    }
  }

  Plan plan() {
    return plan;
  }

  void append(Topic topic, byte[] value) {
    lines(topic).add(HEX.formatHex(value));
  }

  void mark(Topic topic, byte[] mark) {
    append(topic, keys.ingressKey().forMarks(topic).tag(mark));
  }

  List<byte[]> values(Topic topic) {
    return lines(topic).stream().map(HEX::parseHex).toList();
  }

  /** Starts the tier's stage from its stored state, takes all of its input, and commits. */
  void run(Tier tier) {
    Stage stage = plan.stagesIn(tier).get(0);
    Topic stateTopic = plan.stateTopic(stage);
    Map<ByteKey, byte[]> state = new TreeMap<>();
    for (String line : lines(stateTopic)) {
      String[] record = line.split(" ", -1);
      state.put(ByteKey.of(HEX.parseHex(record[0])), HEX.parseHex(record[1]));
    }
    StagePartition partition = new StagePartition(definition(stage), 0, state);
    assertThat(partition.offer(wholeOf(stage.input()))).isTrue();
    partition.commit(
        new Outbox() {
          @Override
          public void send(Topic topic, int number, byte[] value) {
            append(topic, value);
          }

          @Override
          public void store(byte[] key, byte[] value) {
            String start = HEX.formatHex(key) + " ";
            lines(stateTopic).removeIf(line -> line.startsWith(start));
            if (value != null) {
              lines(stateTopic).add(start + HEX.formatHex(value));
            }
          }
        });
  }

  /** Hands on every stored result, and returns the app's counts. */
  Tally results(Consumer<Result> results) {
    ResultFeed feed = new ResultFeed(plan, keys.sealingKey());
    values(Topic.results(plan.app())).forEach(record -> feed.accept(record, results));
    return feed.tally();
  }

  private StageDefinition definition(Stage stage) {
    ClassLoader classes = getClass().getClassLoader();
    List<PublicKeySet> published =
        values(plan.keysTopic()).stream()
            .flatMap(bundle -> PublicKeySet.parseBundle(bundle).stream())
            .toList();
    return stage.tier() == Tier.CLOUD
        ? new CloudStage(
            plan.forCloud(),
            stage,
            () -> published,
            keys::ingressKey,
            (table, edition) -> List.of(),
            TableStore::inMemory,
            classes)
        : new TrustedStage(plan, stage, () -> keys, (table, edition) -> List.of(), classes);
  }

  private Batch wholeOf(Topic topic) {
    List<byte[]> values = values(topic);
    Batch.Builder batch =
        new Batch.Builder(values.size(), values.stream().mapToInt(value -> value.length).sum());
    for (int offset = 0; offset < values.size(); offset++) {
      batch.add(offset, 0, ByteBuffer.wrap(values.get(offset)));
    }
    return batch.build(0, 0, values.size(), Batch.Place.LATEST);
  }

  private Set<Topic> allTopics() {
    Set<Topic> all = new HashSet<>(List.of(plan.keysTopic(), plan.sideTopic()));
    plan.stages()
        .forEach(
            stage -> all.addAll(List.of(stage.input(), stage.output(), plan.stateTopic(stage))));
    return all;
  }

  private List<String> lines(Topic topic) {
    return topics.computeIfAbsent(topic, absent -> new ArrayList<>());
  }
}
