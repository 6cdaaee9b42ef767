package io.secstream.cli.internal.recovery;

import static io.secstream.cli.internal.command.Background.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.secstream.api.History;
import io.secstream.api.SecTopology;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.embedded.EmbeddedKafka;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.history.internal.service.KafkaIntake;
import io.secstream.history.internal.store.Database;
import io.secstream.history.internal.store.HistoryReader;
import io.secstream.history.internal.store.HistoryWriter;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.history.KeptContracts;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.HistoryBatch;
import io.secstream.protocol.internal.wire.Inventory;
import io.secstream.protocol.internal.wire.KeptContract;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.StoredPart;
import io.secstream.runtime.internal.kafka.AppWriter;
import io.secstream.runtime.internal.kafka.Catalogue;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The history service's intake on a real Kafka. Each test has an app of its own. */
class KafkaIntakeTest {
  private static final Clock CLOCK = Clock.systemUTC();

  @TempDir static Path kafkaDirectory;
  private static EmbeddedKafka broker;
  private static KafkaAccess kafka;
  private static Admin admin;
  private static Part part;
  private static int apps;

  @TempDir Path directory;
  private final String app = "app" + ++apps;
  private final Topic topic = Topic.history(app);
  private Database database;

  @BeforeAll
  static void start() {
    broker = EmbeddedKafka.start(kafkaDirectory);
    kafka = KafkaAccess.at(broker.bootstrapServers());
    admin = kafka.newAdmin();
    StreamSchema stream =
        StreamSchema.builder("readings")
            .time(Field.timestamp("ts"))
            .lateness(Duration.ZERO)
            .build();
    SecTopology kept =
        SecTopology.builder("any").stream(stream).history("readings", History.forever()).build();
    Plan plan = LoadedApp.of(kept, CompileOptions.defaults()).plan();
    KeptContract contract =
        KeptContracts.of(plan.contract("readings"), plan.history().streams().get(0));
    part =
        Part.newBuilder()
            .setShelf("readings")
            .setKey(1)
            .setReadings(KeptContracts.layoutOf(contract))
            .build();
  }

  @AfterAll
  static void stop() {
    admin.close();
    broker.close();
  }

  @BeforeEach
  void open() throws Exception {
    database = new Database("jdbc:sqlite:" + directory.resolve("history.db"));
    createTopic();
  }

  @AfterEach
  void close() throws Exception {
    database.close();
    deleteTopic();
  }

  @Test
  void twoCopiesStoreEachReadingOnce() {
    try (KafkaIntake one = newIntake();
        KafkaIntake other = newIntake()) {
      send(0, 1, 2);
      assertThat(storedBy(one)).isEqualTo(3);
      send(2, 3);
      assertThat(storedBy(other)).isEqualTo(4);
      assertThat(storedBy(one)).isEqualTo(4);
    }
    assertThat(inventory().getWarningsList()).isEmpty();
  }

  @Test
  void aTopicThatIsMadeAnewIsReadFromItsStart() throws Exception {
    try (KafkaIntake intake = newIntake()) {
      send(0);
      assertThat(storedBy(intake)).isEqualTo(1);
      deleteTopic();
      createTopic();
      send(1, 2);
      assertThat(storedBy(intake)).isEqualTo(3);
    }
  }

  @Test
  void aTopicThatHasLostItsEndIsReadAgain() {
    try (Catalogue catalogue = new Catalogue(kafka)) {
      new HistoryWriter(database, app, CLOCK)
          .store(List.of(batchOf(0)), "", catalogue.idOf(topic) + ":9");
    }
    send(0, 1);
    try (KafkaIntake intake = newIntake()) {
      assertThat(storedBy(intake)).isEqualTo(2);
    }
  }

  @Test
  void aDamagedRecordHoldsTheAppUpAndDeletingItLeavesAWarning() throws Exception {
    append(List.of(new byte[] {1, 2, 3}));
    send(0);
    try (KafkaIntake intake = newIntake()) {
      assertThatThrownBy(() -> intake.catchUp(app))
          .hasMessageContaining("cannot store the latest readings");
      await(() -> intake.problem(app).orElse(""), "cannot store the latest readings");
      assertThat(inventory().getPartsList()).isEmpty();

      admin
          .deleteRecords(
              Map.of(new TopicPartition(topic.name(), 0), RecordsToDelete.beforeOffset(1)))
          .all()
          .get();
      await(() -> intake.problem(app).orElse("goes on"), "goes on");
      assertThat(storedBy(intake)).isEqualTo(1);
      assertThat(inventory().getWarningsList())
          .singleElement()
          .asString()
          .contains("Kafka deleted readings");
    }
  }

  private KafkaIntake newIntake() {
    return new KafkaIntake(kafka, database, CLOCK);
  }

  private long storedBy(KafkaIntake intake) {
    intake.catchUp(app);
    return inventory().getPartsList().stream().mapToLong(StoredPart::getEntries).sum();
  }

  private Inventory inventory() {
    return new HistoryReader(database, app).inventory(shelf -> true);
  }

  private void send(int... sequences) {
    append(IntStream.of(sequences).mapToObj(each -> batchOf(each).toByteArray()).toList());
  }

  private void append(List<byte[]> records) {
    try (AppWriter writer = new AppWriter(kafka)) {
      writer.append(topic, records);
    }
  }

  /** The service opens nothing, so any bytes will do. */
  private static HistoryBatch batchOf(int sequence) {
    ByteString bytes = ByteString.copyFrom(new byte[16]);
    return HistoryBatch.newBuilder()
        .setVersion(Format.HISTORY_BATCH.version())
        .setPart(part)
        .addReadings(
            EncryptedReading.newBuilder()
                .setKeySet(part.getKey())
                .setDevice(bytes)
                .setBoot(bytes)
                .setSequence(sequence)
                .addAllColumns(
                    Collections.nCopies(part.getReadings().getContract().getColumnsCount(), bytes)))
        .build();
  }

  private void createTopic() throws Exception {
    admin.createTopics(List.of(new NewTopic(topic.name(), 1, (short) 1))).all().get();
  }

  private void deleteTopic() throws Exception {
    admin.deleteTopics(List.of(topic.name())).all().get();
  }
}
