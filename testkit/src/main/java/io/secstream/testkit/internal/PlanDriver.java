package io.secstream.testkit.internal;

import com.google.protobuf.ByteString;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.Compilation;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.TopologyCompiler;
import io.secstream.compiler.internal.explain.Explanation;
import io.secstream.compiler.internal.upgrade.Situation;
import io.secstream.compiler.internal.upgrade.Upgrade;
import io.secstream.compiler.internal.upgrade.UpgradePlanner;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Fleet;
import io.secstream.device.internal.Outgoing;
import io.secstream.keymanager.internal.KeySet;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.HistoryBatch;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.trusted.ResultFeed;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan in the caller's thread, on real ciphertexts under short keys, with no broker.
 *
 * <p>A seed decides how batches are cut and repeated, in which order partitions run, and when they
 * crash and restart from their last commit. Results must not depend on it.
 */
public final class PlanDriver {
  private final Explanation explanation;
  private final SplittableRandom random;
  private final GroupKeys keys;
  private final TableEditions tables;
  private final MemoryLog log = new MemoryLog();
  private Plan plan;
  private CompileOptions options;
  private Fleet fleet = new Fleet(this::enrol);
  private StageWorkers workers;
  private ResultHistory history;

  /** Devices are spread over {@code groupCount} groups, each with keys of its own. */
  public PlanDriver(SecTopology topology, CompileOptions options, int groupCount, long seed) {
    Compilation compiled = TopologyCompiler.compile(topology, options);
    explanation = compiled.explanation();
    plan = compiled.plan();
    this.options = options.with(options.inheritance().withQueriesOf(topology));
    random = new SplittableRandom(seed);
    keys = new GroupKeys(plan, groupCount);
    tables = new TableEditions(keys);
    history = new ResultHistory(plan, keys.forTrustedTier(), log);
    workers = new StageWorkers(plan, keys, tables, log, random);
  }

  /**
   * Switches to another version of the app, whatever the stages have yet to process. All devices
   * restart.
   *
   * @param open no reading from this time on has been sent
   * @param from as for {@link UpgradePlanner#plan}
   */
  public Upgrade upgrade(SecTopology topology, Instant open, OptionalLong from) {
    restartDevices();
    history.catchUp();
    ResultFeed feed = history.feed();
    Situation situation =
        new Situation(
            open.toEpochMilli(),
            /* switchMillis= */ 0,
            feed.watermarkMillis(),
            feed.versionInForce(),
            feed.isUpgrading(),
            keys.epochs().stream().map(KeySet::generation).collect(Collectors.toSet()),
            /* wholeSinceMillis= */ Long.MIN_VALUE,
            Map.of());
    Upgrade upgrade = UpgradePlanner.plan(plan, options, topology, situation, from);
    plan = PlanJson.read(PlanJson.write(upgrade.plan()));
    options = upgrade.options();
    keys.upgrade(plan);
    for (int group = 0; upgrade.newContracts() && group < keys.groupCount(); group++) {
      rotate(group);
    }
    history = new ResultHistory(plan, keys.forTrustedTier(), log);
    workers = new StageWorkers(plan, keys, tables, log, random);
    return upgrade;
  }

  /** Lets the stages take some steps, and leaves the rest of what was sent unprocessed. */
  public void work(int steps) {
    workers.work(steps);
  }

  /** Runs the stages until all that was sent is processed and committed. */
  public void settle() {
    workers.work(Long.MAX_VALUE);
    history.catchUp();
  }

  public Plan plan() {
    return plan;
  }

  /** That of the app's first version. */
  public Explanation explanation() {
    return explanation;
  }

  /** The bundle that the device has now. */
  public DeviceBundle enrol(String device, String stream) {
    return keys.forDevice(device, stream);
  }

  /** Has the device that the reading names encrypt it alone, without sending it. */
  public Outgoing encrypt(String stream, Map<String, ?> reading) {
    DeviceContract contract = contractOf(stream);
    return Draft.encrypt(List.of(fleet.draft(contract, contract.inFieldOrder(reading)))).get(0);
  }

  /** Gives the reading to its device, and returns, unsent, the envelopes that this completes. */
  public List<Outgoing> offer(String stream, Map<String, ?> reading) {
    DeviceContract contract = contractOf(stream);
    return Draft.encrypt(fleet.add(contract, contract.inFieldOrder(reading)));
  }

  /** Completes all open envelopes, without sending them. Each mark and restart sends them first. */
  public List<Outgoing> flushDevices() {
    return Draft.encrypt(fleet.flush(stream -> true));
  }

  public void publish(String stream, Map<String, ?> reading) {
    offer(stream, reading).forEach(this::send);
  }

  /** Replaces a table, for the panes from a time on, or for all if none is given. */
  public void publishTable(
      String name, List<? extends Map<String, ?>> rows, @Nullable Instant from) {
    mark(tables.add(plan, name, rows, from == null ? Long.MIN_VALUE : from.toEpochMilli()), 0);
  }

  public void send(Outgoing record) {
    append(record, 0);
  }

  /** Says in every partition of every stream that all readings before this time have been sent. */
  public void watermark(Instant time) {
    mark(Envelopes.watermark(time.toEpochMilli()), 0);
  }

  /** Sends a tick, which the broker stamps with this time. */
  public void tick(Instant brokerTime) {
    mark(Envelopes.tick(), brokerTime.toEpochMilli());
  }

  public void end() {
    mark(Envelopes.end(), 0);
  }

  /**
   * Gives a group new keys. All devices restart, and those of the group use the new ones.
   *
   * @return the id of the key set that the group had
   */
  public long rotate(int group) {
    restartDevices();
    long old = keys.rotate(group);
    tables.encryptUnder(keys.activeIn(group), plan);
    return old;
  }

  /** Retires a key set that {@link #rotate} returned. */
  public void retire(long keySet) {
    mark(Envelopes.retire(keySet, keys.successorOf(keySet)), 0);
  }

  /** Closes a key set that {@link #rotate} returned. */
  public void close(long keySet) {
    mark(Envelopes.close(keySet, keys.successorOf(keySet)), 0);
  }

  /**
   * Whether an entry of the cloud's state still needs the key set, once all that was sent is
   * processed.
   */
  public boolean needs(long keySet) {
    settle();
    return workers.cloudStateNeeds(keySet);
  }

  /** Takes a key set from the trusted tier, whatever still needs it. */
  public void lose(long keySet) {
    keys.lose(keySet);
  }

  /** Deletes a key set's secret, public keys and tables, once all that was sent is processed. */
  public void destroy(long keySet) {
    settle();
    keys.destroy(keySet);
    tables.deleteUnder(keySet);
  }

  /** Restarts every stage from its last commit. */
  public void crash() {
    workers.crash();
  }

  /** Puts a device into a group. All devices restart. */
  public void move(String device, int group) {
    keys.move(device, group);
    restartDevices();
  }

  /** Revokes a device, which can still send. */
  public void cut(String device) {
    markFor(device, Envelopes::cut);
  }

  public void readmit(String device, Collection<Long> barredKeySets) {
    markFor(device, pseudonym -> Envelopes.readmit(pseudonym, barredKeySets));
  }

  /** The last revision of each of a node's results so far, by window and key. */
  public List<Result> results(String node) {
    settle();
    return history.latestOf(node);
  }

  /** Every revision of a node's results so far, in the order in which they were given. */
  public List<Result> revisions(String node) {
    settle();
    return history.revisionsOf(node);
  }

  /** The {@link #results} as comma-separated text; a failed one is its reason. */
  public List<String> rows(String node) {
    return results(node).stream()
        .map(
            result ->
                result.failure() != null
                    ? "failed: " + result.failure()
                    : result.values().stream()
                        .map(value -> value.toText(plan.timezone()))
                        .collect(Collectors.joining(",")))
        .toList();
  }

  public Tally tally() {
    settle();
    return history.feed().tally();
  }

  public List<SetAside> setAside() {
    settle();
    return log.records(plan.sideTopic().name(), 0).stream()
        .map(
            entry ->
                Format.SET_ASIDE.parse(
                    entry.value().toByteArray(), SetAside.parser(), SetAside::getVersion))
        .toList();
  }

  /** What the cloud stages have committed to the history topic, in its order. */
  public List<HistoryBatch> history() {
    settle();
    return log.records(Topic.history(plan.app()).name(), 0).stream()
        .map(
            entry ->
                Format.HISTORY_BATCH.parse(
                    entry.value().toByteArray(), HistoryBatch.parser(), HistoryBatch::getVersion))
        .toList();
  }

  /** The secret keys of every key set that is neither lost nor destroyed. */
  public TrustedBundle trustedKeys() {
    return keys.forTrustedTier();
  }

  /** How many records the stages' state topics hold once compacted. */
  public int storedEntries() {
    settle();
    return workers.storedEntries();
  }

  public IngressKey ingressKey() {
    return keys.ingressKey();
  }

  public List<PublicKeySet> publicKeys() {
    return keys.forCloud();
  }

  /** All bytes that Kafka would hold. */
  public List<ByteString> cloudRecords() {
    settle();
    return Stream.concat(log.everything(), tables.records()).toList();
  }

  private DeviceContract contractOf(String stream) {
    if (plan.isReencrypted(stream)) {
      throw new IllegalArgumentException("'" + stream + "' is a vertex; publish to a stream");
    }
    return plan.source(stream).contract();
  }

  private void restartDevices() {
    flushDevices().forEach(this::send);
    fleet = new Fleet(this::enrol);
  }

  private void mark(byte[] mark, long arrivalMillis) {
    flushDevices().forEach(this::send);
    for (Source source : plan.deviceSources()) {
      Outgoing.everyPartition(source.contract().topic(), ingressKey(), mark)
          .forEach(record -> append(record, arrivalMillis));
    }
  }

  private void markFor(String device, Function<ByteString, byte[]> mark) {
    flushDevices().forEach(this::send);
    for (Source source : plan.deviceSources()) {
      Topic topic = source.contract().topic();
      ByteString pseudonym = enrol(device, source.contract().stream()).pseudonym();
      send(
          new Outgoing(
              topic.name(),
              Envelopes.partitionOf(pseudonym, topic.partitions()),
              ByteString.copyFrom(ingressKey().forMarks(topic).tag(mark.apply(pseudonym)))));
    }
  }

  private void append(Outgoing record, long arrivalMillis) {
    log.records(record.topic(), record.partition())
        .add(new MemoryLog.Entry(record.envelope(), arrivalMillis));
  }
}
