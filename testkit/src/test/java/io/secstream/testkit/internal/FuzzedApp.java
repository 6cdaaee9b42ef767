package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;

import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.TopologyCompiler;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Fleet;
import io.secstream.keymanager.internal.AppKeys;
import io.secstream.keymanager.internal.KeySet;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.cloud.CloudStage;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.StageDefinition;
import io.secstream.runtime.internal.stage.StagePartition;
import io.secstream.runtime.internal.table.TableSource;
import io.secstream.runtime.internal.table.TableStore;
import io.secstream.runtime.internal.trusted.TrustedStage;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** An app whose stages start afresh for each input. Its keys are fixed, so a finding repeats. */
final class FuzzedApp {
  /** The first byte of an input picks one. */
  static final List<FuzzedApp> ALL =
      List.of(new FuzzedApp(Scheme.SAHE), new FuzzedApp(Scheme.PAILLIER));

  final DeviceContract contract;
  final IngressKey ingressKey;

  /** Readings under two key sets, so that state moves, and then the end. */
  final List<byte[]> records = new ArrayList<>();

  final StageDefinition cloud;
  final StageDefinition trusted;

  private FuzzedApp(Scheme additive) {
    SecTopology topology =
        SecTopology.builder("test").stream(
                Apps.meters(Sensitivity.LOW, Sensitivity.HIGH, Sensitivity.HIGH)
                    .field(Field.integer("floor").withRange(0, 99).withSensitivity(Sensitivity.LOW))
                    .build())
            .query("sums", Apps.tumble("meter, SUM(kw), MAX(\"floor\")", "'1' HOUR", "meter"))
            .query("rows", "SELECT street, pulses FROM readings WHERE \"floor\" > 1")
            .vertex("v", Vertices.RunningTotal.class, Grouping.fields(STREAM, "meter"))
            .build();
    Plan plan =
        TopologyCompiler.compile(
                topology,
                CompileOptions.defaults()
                    .withPartitions(1)
                    .withAdditive(additive)
                    .withSalt("fixed"))
            .plan();
    SecretBytes secret = SecretBytes.copyOf(new byte[AppKeys.SECRET_BYTES]);
    AppKeys keys = new AppKeys(plan, secret, secret);
    List<KeySet> epochs = List.of(keys.keySet(1, "g", 1, secret), keys.keySet(2, "g", 2, secret));
    contract = plan.contract(STREAM);
    ingressKey = keys.ingressKey();
    for (KeySet epoch : epochs) {
      Fleet fleet = new Fleet((name, stream) -> keys.forDevice(name, List.of(stream), epoch));
      Draft draft =
          fleet.draft(
              contract, contract.inFieldOrder(Apps.with(Apps.reading("a", 0, 1), "floor", 2)));
      records.add(Draft.encrypt(List.of(draft)).get(0).envelope().toByteArray());
    }
    records.add(ingressKey.forMarks(contract.topic()).tag(Envelopes.end()));
    List<PublicKeySet> published = epochs.stream().map(keys::forCloud).toList();
    TrustedBundle bundle = keys.forTrustedTier(epochs, Set.of());
    ClassLoader classes = getClass().getClassLoader();
    TableSource none = (table, edition) -> List.of();
    cloud =
        new CloudStage(
            plan.forCloud(),
            plan.stagesIn(Tier.CLOUD).get(0),
            () -> published,
            () -> ingressKey,
            none,
            TableStore::inMemory,
            classes);
    trusted =
        new TrustedStage(plan, plan.stagesIn(Tier.TRUSTED).get(0), () -> bundle, none, classes);
  }

  static FuzzedApp pickedBy(byte[] input) {
    return ALL.get(input.length == 0 ? 0 : Math.floorMod(input[0], ALL.size()));
  }

  static byte[] recordIn(byte[] input) {
    return Arrays.copyOfRange(input, Math.min(1, input.length), input.length);
  }

  byte[] inputFor(byte[] record) {
    return ByteBuffer.allocate(1 + record.length).put((byte) ALL.indexOf(this)).put(record).array();
  }

  /** Appends records to the stage's input, restores it, gives it all that is new, and commits. */
  static void run(StageDefinition definition, MemoryLog log, List<byte[]> records) {
    Topic input = definition.stage().input();
    Topic state = definition.plan().stateTopic(definition.stage());
    Outbox outbox = log.outbox(state, 0);
    records.forEach(record -> outbox.send(input, 0, record));
    StagePartition partition = new StagePartition(definition, 0, log.state(state, 0));
    partition.offer(log.batch(input, 0, 0, log.records(input.name(), 0).size()));
    partition.commit(outbox);
  }

  static List<byte[]> read(MemoryLog log, Topic topic) {
    return log.records(topic.name(), 0).stream().map(entry -> entry.value().toByteArray()).toList();
  }
}
