package io.secstream.testkit.internal;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.TopologyCompiler;
import io.secstream.compiler.internal.upgrade.Situation;
import io.secstream.compiler.internal.upgrade.Upgrade;
import io.secstream.compiler.internal.upgrade.UpgradePlanner;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.internal.key.ShortKeys;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Fleet;
import io.secstream.device.internal.Outgoing;
import io.secstream.device.internal.TableEncryptor;
import io.secstream.keymanager.internal.KeyManager;
import io.secstream.keymanager.internal.KeySet;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.TablePlan;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.protocol.internal.wire.TableChunk;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.cloud.CloudStage;
import io.secstream.runtime.internal.stage.StageDefinition;
import io.secstream.runtime.internal.table.TableStore;
import io.secstream.runtime.internal.trusted.ResultFeed;
import io.secstream.runtime.internal.trusted.TrustedStage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan in the caller's thread, on real ciphertexts under short keys, with no broker.
 *
 * <p>A seed decides how batches are cut and repeated, in which order partitions run, and when they
 * crash and restart from their last commit. Results must not depend on it.
 */
public final class PlanDriver {
  private static final int KEY_BITS = 1024;

  private record Edition(String table, List<List<Value>> rows) {}

  private record ResultId(long windowStartMillis, List<Value> key) {}

  private static final Comparator<ResultId> BY_WINDOW_AND_KEY =
      Comparator.comparingLong(ResultId::windowStartMillis)
          .thenComparing(ResultId::key, Value.LIST_ORDER);

  private Plan plan;
  private CompileOptions options;
  private final SplittableRandom random;
  private final KeyManager keyManager;
  private final List<KeySet> groups = new ArrayList<>();
  private final List<KeySet> epochs = new ArrayList<>();
  private final List<PublicKeySet> published = new ArrayList<>();
  private final MemoryLog log = new MemoryLog();
  private final List<StageWorker> workers = new ArrayList<>();
  private ResultFeed feed;
  private final List<Result> results = new ArrayList<>();
  private final List<Edition> editions = new ArrayList<>();
  private final List<TableChunk> chunks = new ArrayList<>();
  private final Map<String, Integer> movedDevices = new HashMap<>();
  private final Map<Long, Long> successors = new HashMap<>();
  private final Set<Long> gone = new HashSet<>();
  private TrustedBundle trustedKeys;
  private Fleet fleet = new Fleet(this::enrol);
  private int resultRecordsRead;

  /** Devices are spread over {@code groupCount} groups, each with keys of its own. */
  public PlanDriver(SecTopology topology, CompileOptions options, int groupCount, long seed) {
    plan = TopologyCompiler.compile(topology, options).plan();
    this.options = options.with(options.inheritance().withQueriesOf(topology));
    random = new SplittableRandom(seed);
    keyManager =
        fitsShortKeys(plan)
            ? new KeyManager(plan, secret -> ShortKeys.paillier(secret, KEY_BITS))
            : new KeyManager(plan);
    for (int group = 0; group < groupCount; group++) {
      groups.add(newEpoch(group));
    }
    trustedKeys = keyManager.forTrustedTier();
    feed = new ResultFeed(plan, trustedKeys.sealingKey());
    startWorkers();
  }

  /**
   * Switches to another version of the app, whatever the stages have yet to process. All devices
   * restart.
   *
   * @param open no reading from this time on has been sent
   * @param from as for {@link UpgradePlanner#plan}
   */
  public Upgrade upgrade(SecTopology topology, Instant open, OptionalLong from) {
    flushDevices().forEach(this::send);
    readResults();
    Situation situation =
        new Situation(
            open.toEpochMilli(),
            0,
            feed.watermarkMillis(),
            feed.versionInForce(),
            feed.isUpgrading(),
            epochs.stream().map(KeySet::generation).collect(Collectors.toSet()),
            Long.MIN_VALUE,
            Map.of());
    Upgrade upgrade = UpgradePlanner.plan(plan, options, topology, situation, from);
    plan = PlanJson.read(PlanJson.write(upgrade.plan()));
    options = upgrade.options();
    keyManager.upgrade(plan);
    published.clear();
    epochs.forEach(keySet -> published.add(keyManager.forCloud(keySet)));
    for (int group = 0; upgrade.newContracts() && group < groups.size(); group++) {
      replaceEpoch(group);
    }
    feed = new ResultFeed(plan, trustedKeys.sealingKey());
    restartDevices();
    results.clear();
    resultRecordsRead = 0;
    startWorkers();
    return upgrade;
  }

  private void restartDevices() {
    flushDevices().forEach(this::send);
    fleet = new Fleet(this::enrol);
  }

  /** Lets the stages take some steps, and leaves the rest of what was sent unprocessed. */
  public void work(int steps) {
    for (int step = 0; step < steps && !busyWorkers().isEmpty(); step++) {
      List<StageWorker> busy = busyWorkers();
      busy.get(random.nextInt(busy.size())).step(random);
    }
  }

  private void startWorkers() {
    workers.clear();
    ClassLoader classes = Thread.currentThread().getContextClassLoader();
    Plan cloudCopy = PlanJson.read(PlanJson.write(plan.forCloud()));
    for (Stage stage : plan.stages()) {
      StageDefinition definition =
          stage.tier() == Tier.CLOUD
              ? new CloudStage(
                  cloudCopy,
                  stage,
                  () -> published,
                  keyManager::ingressKey,
                  this::chunksOf,
                  TableStore::inMemory,
                  classes)
              : new TrustedStage(plan, stage, () -> trustedKeys, this::chunksOf, classes);
      for (int partition = 0; partition < stage.input().partitions(); partition++) {
        workers.add(new StageWorker(definition, partition, log));
      }
    }
  }

  public Plan plan() {
    return plan;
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

  private DeviceContract contractOf(String stream) {
    if (plan.isReencrypted(stream)) {
      throw new IllegalArgumentException("'" + stream + "' is a vertex; publish to a stream");
    }
    return plan.source(stream).contract();
  }

  /** Replaces a table, for the panes from a time on, or for all if none is given. */
  public void publishTable(
      String name, List<? extends Map<String, ?>> rows, @Nullable Instant from) {
    TablePlan table = plan.table(name);
    List<List<Value>> values =
        rows.stream()
            .map(
                row ->
                    table
                        .contract()
                        .inFieldOrder(row)
                        .subList(0, table.contract().fields().size() - 1))
            .toList();
    TableEncryptor checked = new TableEncryptor(table, values);
    editions.add(new Edition(name, values));
    int edition = editions.size() - 1;
    epochs.forEach(keySet -> encryptTable(edition, keySet));
    mark(checked.mark(edition, from == null ? Long.MIN_VALUE : from.toEpochMilli()), 0);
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
    return replaceEpoch(group);
  }

  private long replaceEpoch(int group) {
    long old = groups.set(group, newEpoch(group)).id();
    successors.put(old, groups.get(group).id());
    updateTrustedKeys();
    return old;
  }

  /** Retires a key set that {@link #rotate} returned. */
  public void retire(long keySet) {
    mark(Envelopes.retire(keySet, successorOf(keySet)), 0);
  }

  /** Closes a key set that {@link #rotate} returned. */
  public void close(long keySet) {
    mark(Envelopes.close(keySet, successorOf(keySet)), 0);
  }

  /**
   * Whether an entry of the cloud's state still needs the key set, once all that was sent is
   * processed.
   */
  public boolean needs(long keySet) {
    settle();
    String id =
        new String(
            ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(keySet).array(),
            StandardCharsets.ISO_8859_1);
    return workers.stream()
        .flatMap(StageWorker::cloudState)
        .filter(entry -> !entry.hasIngest() && !entry.hasCut() && !entry.hasClosedKeySet())
        .anyMatch(entry -> entry.toByteString().toString(StandardCharsets.ISO_8859_1).contains(id));
  }

  /** Takes a key set from the trusted tier, whatever still needs it. */
  public void lose(long keySet) {
    gone.add(keySet);
    updateTrustedKeys();
  }

  /** Deletes a key set's secret, public keys and tables, once all that was sent is processed. */
  public void destroy(long keySet) {
    settle();
    lose(keySet);
    epochs.removeIf(epoch -> epoch.id() == keySet);
    published.removeIf(keys -> keys.id() == keySet);
    chunks.removeIf(chunk -> chunk.getKeySet() == keySet);
  }

  /** Restarts every stage from its last commit. */
  public void crash() {
    workers.forEach(StageWorker::crash);
  }

  /** Puts a device into a group. All devices restart. */
  public void move(String device, int group) {
    movedDevices.put(device, group);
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
    Map<ResultId, Result> latest = new TreeMap<>(BY_WINDOW_AND_KEY);
    for (Result result : results) {
      if (result.node().equals(node)) {
        Result earlier = latest.put(new ResultId(result.windowStartMillis(), result.key()), result);
        boolean firstOfItsDefinition =
            plan.shapes().stream()
                .anyMatch(
                    shape ->
                        shape.result().equals(node) && shape.firstRevision() == result.revision());
        if (earlier == null
            ? !firstOfItsDefinition
            : result.revision() != earlier.revision() + 1
                && !(firstOfItsDefinition && result.revision() > earlier.revision())) {
          throw new IllegalStateException("a revision was lost or given twice: " + result);
        }
      }
    }
    return latest.values().stream().filter(result -> !result.isWithdrawn()).toList();
  }

  /** Every revision of a node's results so far, in the order in which they were given. */
  public List<Result> revisions(String node) {
    settle();
    return results.stream().filter(result -> result.node().equals(node)).toList();
  }

  /** Those results as comma-separated text; a failed one is its reason. */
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
    return feed.tally();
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

  /** How many records the stages' state topics hold once compacted. */
  public int storedEntries() {
    settle();
    return workers.stream().mapToInt(StageWorker::storedEntries).sum();
  }

  public IngressKey ingressKey() {
    return keyManager.ingressKey();
  }

  public List<PublicKeySet> publicKeys() {
    return List.copyOf(published);
  }

  /** All bytes that Kafka would hold. */
  public List<ByteString> cloudRecords() {
    settle();
    return Stream.concat(log.everything(), chunks.stream().map(TableChunk::toByteString)).toList();
  }

  /** Runs the stages until all that was sent is processed and committed. */
  private void settle() {
    for (List<StageWorker> busy = busyWorkers(); !busy.isEmpty(); busy = busyWorkers()) {
      busy.get(random.nextInt(busy.size())).step(random);
    }
    readResults();
  }

  private void readResults() {
    List<MemoryLog.Entry> records = log.records(Topic.results(plan.app()).name(), 0);
    while (resultRecordsRead < records.size()) {
      feed.accept(records.get(resultRecordsRead++).value().toByteArray(), results::add);
    }
  }

  private List<StageWorker> busyWorkers() {
    return workers.stream().filter(StageWorker::hasWork).toList();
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

  private long successorOf(long keySet) {
    return requireNonNull(successors.get(keySet), "the key set has not been rotated");
  }

  private void updateTrustedKeys() {
    trustedKeys = keyManager.forTrustedTier(gone);
  }

  private void append(Outgoing record, long arrivalMillis) {
    log.records(record.topic(), record.partition())
        .add(new MemoryLog.Entry(record.envelope(), arrivalMillis));
  }

  /** The compiler fills ciphertexts of the real size. */
  private static boolean fitsShortKeys(Plan plan) {
    return plan.contracts().stream()
        .flatMap(contract -> contract.columns().stream())
        .noneMatch(
            column ->
                column instanceof Column.Packed packed
                    && packed.key().scheme().isPaillier()
                    && packed.totalBits() > SlotLayout.capacityBits(KEY_BITS));
  }

  private KeySet newEpoch(int group) {
    KeySet keySet = keyManager.newEpoch("group-" + group);
    published.addAll(PublicKeySet.parseBundle(keyManager.forCloud(keySet).toBundle()));
    epochs.add(keySet);
    IntStream.range(0, editions.size()).forEach(edition -> encryptTable(edition, keySet));
    return keySet;
  }

  private void encryptTable(int edition, KeySet keySet) {
    Edition own = editions.get(edition);
    plan.latestOf(keySet.generation()).orElseThrow().tables().stream()
        .filter(table -> table.name().equals(own.table()))
        .forEach(
            table ->
                chunks.addAll(
                    new TableEncryptor(table, own.rows())
                        .encrypt(edition, keyManager.forDevice("", List.of(own.table()), keySet))));
  }

  private List<TableChunk> chunksOf(String table, long edition) {
    return chunks.stream()
        .filter(chunk -> chunk.getTable().equals(table) && chunk.getEdition() == edition)
        .toList();
  }

  /** The bundle that the device has now. */
  public DeviceBundle enrol(String device, String stream) {
    KeySet keySet =
        groups.get(
            movedDevices.getOrDefault(device, Math.floorMod(device.hashCode(), groups.size())));
    return keyManager.forDevice(device, List.of(stream), keySet);
  }
}
