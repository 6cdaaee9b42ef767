package io.secstream.benchmarks.internal.history;

import io.secstream.api.SecTopology;
import io.secstream.benchmarks.internal.harness.StreamRecords;
import io.secstream.benchmarks.internal.harness.Testbed;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.keys.LocalKeyManager;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.Site;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Fleet;
import io.secstream.device.internal.Outgoing;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.query.HistoryQuery;
import io.secstream.history.internal.service.HistoryServer;
import io.secstream.history.internal.service.Intake;
import io.secstream.history.internal.service.KafkaIntake;
import io.secstream.history.internal.store.Database;
import io.secstream.keymanager.internal.server.KeyServer;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.kafka.StageOffsets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InterruptException;

/** One app with a key manager, a history service and a SQLite database of its own. */
final class Archive implements AutoCloseable {
  private static final Duration STANDSTILL = Duration.ofMinutes(2);
  private static final int ENCRYPTED_AT_ONCE = 500;
  private static final DateTimeFormatter LITERAL =
      DateTimeFormatter.ofPattern("'TIMESTAMP '''uuuu-MM-dd HH:mm:ss''").withZone(ZoneOffset.UTC);

  private final Testbed testbed;
  private final int readings;
  private final Path file;
  private final Database database;
  private final HistoryServer server;
  private final LocalKeyManager keyManager;
  private final Site site;
  private final Deployment deployment;
  private final PlainTable plain;

  Archive(Testbed testbed, SecTopology app, Scheme additive, int readings) {
    this.testbed = testbed;
    this.readings = readings;
    Path folder = testbed.trustedDirectory(app.name());
    Path keys = folder.resolve("keys");
    KeyServer.Settings settings = KeyServer.Settings.onLoopback(0);
    // Each needs something of the other: the service the signing key, the key manager an address.
    Path signers;
    try (LocalKeyManager first = new LocalKeyManager(keys, testbed.kafka(), settings)) {
      signers = first.trusted().path().resolve("signers.pem");
    }
    file = folder.resolve("history.db");
    database = new Database("jdbc:sqlite:" + file);
    server =
        new HistoryServer(
            database, Intake.NONE, HistoryServer.Settings.onLoopback(signers), Clock.systemUTC());
    keyManager = new LocalKeyManager(keys, testbed.kafka(), settings.withHistory(address()));
    site =
        new Site(
            testbed.kafka(),
            testbed.cluster()::storm,
            null,
            keyManager.url(),
            keyManager.operator(),
            keyManager.trusted());
    deployment =
        Deployment.forFiles(
            LoadedApp.of(app, CompileOptions.defaults().withAdditive(additive)), site);
    try {
      plain = new PlainTable(folder.resolve("plain.db"), readings);
    } catch (SQLException e) {
      throw PlainTable.failure(e);
    }
  }

  int readings() {
    return readings;
  }

  Deployment deployment() {
    return deployment;
  }

  PlainTable plain() {
    return plain;
  }

  HistoryAddress address() {
    return new HistoryAddress(server.localUrl(), null);
  }

  KeyClient operator() {
    return site.keys();
  }

  Owner newOwner() {
    KeyClient trusted = new KeyClient(keyManager.trusted(), keyManager.url());
    return new Owner(trusted::call, deployment.plan().app(), address());
  }

  /** Has the devices encrypt every reading, and returns once the cloud stage has passed all on. */
  void send() {
    DeviceContract contract = deployment.plan().contract("readings");
    Fleet fleet = new Fleet(deployment::enrol);
    int atOnce = ENCRYPTED_AT_ONCE * Runtime.getRuntime().availableProcessors();
    deployment.start();
    try (Producer<byte[], byte[]> producer = testbed.newLiveProducer()) {
      for (int first = 0; first < readings; first += atOnce) {
        List<Draft> drafts =
            IntStream.range(first, Math.min(readings, first + atOnce))
                .mapToObj(Reading::number)
                .map(reading -> fleet.draft(contract, contract.inFieldOrder(reading.fields())))
                .toList();
        write(encrypt(drafts).stream().map(StreamRecords::of).toList(), producer);
      }
      long end = Reading.number(readings).time().plus(Duration.ofHours(1)).toEpochMilli();
      write(StreamRecords.watermark(contract.topic(), deployment.ingressKey(), end), producer);
    }
    try (StageOffsets offsets = new StageOffsets(testbed.kafka(), deployment.plan())) {
      if (!offsets.awaitProcessed(STANDSTILL)) {
        throw new RunFailedException("the benchmark's app stands still");
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  /** Returns once the database has what was sent. */
  void store() {
    try (KafkaIntake intake = new KafkaIntake(testbed.kafka(), database, Clock.systemUTC())) {
      intake.catchUp(deployment.plan().app());
    }
  }

  /** Stops the app, and deletes its readings from Kafka, where another archive would find them. */
  void seal() {
    deployment.stop();
    Plan plan = deployment.plan();
    testbed.deleteTopics(List.of(plan.contract("readings").topic(), Topic.history(plan.app())));
  }

  long bytes() {
    try {
      return Files.size(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  HistoryQuery compile(Question question, Owner owner) {
    return new HistoryQuery(owner.service(), owner, question.sql(readings, LITERAL::format), false);
  }

  @Override
  public void close() {
    try (database;
        server;
        keyManager;
        site;
        plain) {
      deployment.stop();
    }
  }

  private static List<Outgoing> encrypt(List<Draft> drafts) {
    return IntStream.iterate(0, first -> first < drafts.size(), first -> first + ENCRYPTED_AT_ONCE)
        .mapToObj(
            first -> drafts.subList(first, Math.min(drafts.size(), first + ENCRYPTED_AT_ONCE)))
        .toList()
        .parallelStream()
        .flatMap(some -> Draft.encrypt(some).stream())
        .toList();
  }

  /** A send that fails is not awaited: it shows as a wrong answer. */
  private static void write(
      List<ProducerRecord<byte[], byte[]>> records, Producer<byte[], byte[]> producer) {
    for (ProducerRecord<byte[], byte[]> record : records) {
      var unused = producer.send(record);
    }
  }
}
