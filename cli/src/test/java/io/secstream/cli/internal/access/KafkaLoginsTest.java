package io.secstream.cli.internal.access;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.MULTIPLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.History;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.command.Call;
import io.secstream.cli.internal.embedded.EmbeddedStorm;
import io.secstream.cli.internal.keys.LocalKeyManager;
import io.secstream.cli.internal.run.Arrangement;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.Player;
import io.secstream.cli.internal.run.Site;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.DeviceClient;
import io.secstream.history.internal.service.HistoryServer;
import io.secstream.history.internal.service.KafkaIntake;
import io.secstream.history.internal.store.Database;
import io.secstream.keymanager.internal.server.KeyServer;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.Value;
import io.secstream.runtime.internal.kafka.AppWriter;
import io.secstream.runtime.internal.kafka.Catalogue;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.TopicReader;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.schema.TableSchema;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One app on a Kafka with TLS, SASL and the manual's ACLs, with each party on its own login. */
@Timeout(180)
class KafkaLoginsTest {
  private static final String APP = "secured";
  private static final String DEVICE = "device";
  private static final String CLOUD = "cloudworker";
  private static final String TRUSTED = "trustedworker";
  private static final String KEY_MANAGER = "keymanager";
  private static final String OPERATOR = "operator";
  private static final String HISTORY = "historyservice";
  private static final Instant HOUR = Instant.parse("2025-01-06T10:00:00Z");

  @EncOperations(field = "kw", value = ADD)
  static final class Twice extends SecVertex {
    @Override
    public List<Field> outputTypes() {
      return List.of(Field.integer("twice").withRange(0, 200));
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(SecOper.add(reading.field("kw"), reading.field("kw")));
    }
  }

  @EncOperations(field = "twice", value = MULTIPLY)
  static final class Square extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("square");
    }

    @Override
    public void execute(SecTuple row, Context context) {
      context.emit(SecOper.multiply(row.field("twice"), row.field("twice")));
    }
  }

  @TempDir Path directory;

  private URI historyUrl;

  /** The key manager must know it before the service, which needs its signers, can start. */
  @BeforeEach
  void chooseHistorysAddress() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      historyUrl = URI.create("http://127.0.0.1:" + free.getLocalPort());
    }
  }

  @Test
  void theManualsAclsLetEachPartyDoItsWorkAndADeviceReadNothing() throws Exception {
    try (SecuredKafka kafka =
        new SecuredKafka(
            directory.resolve("kafka"),
            List.of(DEVICE, CLOUD, TRUSTED, KEY_MANAGER, OPERATOR, HISTORY))) {
      kafka.grant(AclTable.forApp(APP));
      try (LocalKeyManager keys =
              new LocalKeyManager(
                  directory.resolve("keys"),
                  kafka.as(KEY_MANAGER),
                  KeyServer.Settings.onLoopback(0)
                      .withHistory(new HistoryAddress(historyUrl, null)));
          Database database = new Database("jdbc:sqlite:" + directory.resolve("history.db"));
          KafkaIntake intake = new KafkaIntake(kafka.as(HISTORY), database, Clock.systemUTC());
          HistoryServer history =
              new HistoryServer(database, intake, historySettings(keys), Clock.systemUTC());
          EmbeddedStorm storm = EmbeddedStorm.start(directory.resolve("storm"))) {
        Files.write(
            keys.trusted().path().resolve("kafka.properties"),
            kafka.as(TRUSTED).settings().entrySet().stream().map(Object::toString).toList());
        LoadedApp app = LoadedApp.of(topology(), CompileOptions.defaults().withPartitions(1));
        Deployment submitted = Deployment.forFiles(app, site(kafka.as(CLOUD), storm, keys));
        Arrangement.defaultFor(app.options()).store(kafka.as(CLOUD), APP);
        submitted.start();

        Path config = config(kafka.as(OPERATOR), keys);
        Path device = directory.resolve("device");
        DeviceClient.enrol(
            Call.of("keys", "enrol", "bakery", "--config", config).expect(0).out().strip(), device);
        Deployment operated =
            Deployment.find(app, site(kafka.as(OPERATOR), storm, keys)).orElseThrow();
        sendReadings(operated, device, kafka.as(DEVICE));
        theOperatorSeesExactResults(config);
        aDeviceReadsNoTopic(kafka);
        aWrongLoginIsNamedAndNotQuoted(kafka, keys, device);
        theOperatorReplaysAndRevokes(config);
      }
    }
  }

  private static void sendReadings(Deployment operated, Path device, KafkaAccess login)
      throws IOException {
    operated.publish(
        "tariffs", List.of(List.of(Value.from("bakery"), Value.from("flat"))), Long.MIN_VALUE);
    try (DeviceClient client = DeviceClient.open(device, login.settings())) {
      client.publish("readings", reading(3));
      client.publish("readings", reading(4));
    }
    try (AppWriter writer = new AppWriter(operated.kafka())) {
      writer.append(operated.plan().contract("readings").topic(), List.of(new byte[] {1, 2, 3}));
    }
    new Player(operated).end();
  }

  private static void theOperatorSeesExactResults(Path config) {
    assertThat(Call.of("results", APP, "--json", "--config", config).expect(0).out())
        .hasLineCount(5)
        .contains("\"plan\":\"flat\",\"total\":7}", "\"square\":36}", "\"square\":64}");
    assertThat(Call.of("status", "--config", config).expect(0).out())
        .contains("2 readings", "1 unusable");
    assertThat(Call.of("inspect", APP, "side", "--config", config).expect(0).out())
        .contains("UNDECODABLE");
    assertThat(
            Call.of(
                    "history",
                    "query",
                    APP,
                    "SELECT SUM(kw) AS total FROM readings",
                    "--json",
                    "--config",
                    config)
                .expect(0)
                .out())
        .isEqualTo("{\"total\":7}\n");
  }

  /**
   * A replay writes a note. The key manager marks the streams, writes its ledger and searches the
   * topics.
   */
  private static void theOperatorReplaysAndRevokes(Path config) {
    assertThat(Call.of("replay", APP, "--config", config).expect(3).out()).contains("undecodable");
    Call.of("keys", "revoke", "bakery", "--config", config).expect(0);
    Call.of("history", "rekey", APP, "--config", config).expect(0);
    Call destruction = Call.of("keys", "destroy", "--retired", "--config", config);
    assertThat(destruction.out()).as(destruction.err()).containsIgnoringCase("destroyed");
  }

  private static void aDeviceReadsNoTopic(SecuredKafka kafka) {
    try (Catalogue catalogue = new Catalogue(kafka.as(SecuredKafka.ADMIN))) {
      assertThat(catalogue.topicsOf(APP))
          .contains(
              Topic.stream(APP, "readings", 1),
              Topic.history(APP),
              new Topic(Topic.prefix(APP) + "keys", 1))
          .allSatisfy(
              topic ->
                  assertThatThrownBy(() -> read(kafka.as(DEVICE), topic))
                      .as(topic.name())
                      .isInstanceOf(TopicAuthorizationException.class));
    }
  }

  private void aWrongLoginIsNamedAndNotQuoted(SecuredKafka kafka, LocalKeyManager keys, Path device)
      throws IOException {
    assertThatThrownBy(
            () -> {
              try (DeviceClient client =
                  DeviceClient.open(device, kafka.as(DEVICE, "hunter2").settings())) {
                client.publish("readings", reading(5));
              }
            })
        .isInstanceOf(IOException.class)
        .hasMessageContaining("Invalid username or password");
    Path mistyped = config(kafka.as(OPERATOR, "hunter2"), keys);
    for (String command : List.of("inspect", "results")) {
      assertThat(Call.of(command, APP, "--config", mistyped).expect(1).err())
          .contains("Invalid username or password")
          .doesNotContain("hunter2");
    }
    Path malformed = config(kafka.as(OPERATOR, "x\" hunter2 \""), keys);
    assertThat(Call.of("inspect", APP, "--config", malformed).expect(1).err())
        .contains("sasl.jaas.config")
        .doesNotContain("hunter2");
    Map<String, String> moved = new HashMap<>(kafka.as(OPERATOR).settings());
    moved.put("ssl.truststore.location", directory.resolve("missing.pem").toString());
    assertThat(
            Call.of("inspect", APP, "--config", config(new KafkaAccess(moved), keys))
                .expect(1)
                .err())
        .contains("missing.pem");
  }

  private static void read(KafkaAccess login, Topic topic) {
    try (TopicReader reader = new TopicReader(login, topic, 0)) {
      reader.poll(Duration.ofSeconds(20), (key, value) -> {});
    }
  }

  /** With a table, a re-encryption and history, so that it has every kind of topic and stage. */
  private static SecTopology topology() {
    Field meter = Field.string("meter").withSensitivity(Sensitivity.LOW);
    StreamSchema readings =
        StreamSchema.builder("readings")
            .device(meter)
            .time(Field.timestamp("ts"))
            .field(Field.integer("kw").withRange(0, 100))
            .lateness(Duration.ZERO)
            .build();
    TableSchema tariffs =
        TableSchema.builder("tariffs")
            .field(meter)
            .field(Field.string("plan").withSensitivity(Sensitivity.LOW))
            .build();
    return SecTopology.builder(APP).stream(readings)
        .table(tariffs)
        .query(
            "hourly",
            "SELECT plan, SUM(kw) AS total FROM readings JOIN tariffs USING (meter) GROUP BY FLOOR(ts TO HOUR), plan")
        .vertex("doubles", Twice.class, Grouping.shuffle("readings"))
        .vertex("squares", Square.class, Grouping.shuffle("doubles"))
        .reencrypt("doubles", true)
        .history("readings", History.forever())
        .build();
  }

  private static Map<String, Object> reading(int kw) {
    return Map.of("meter", "bakery", "ts", HOUR, "kw", kw);
  }

  private static Site site(KafkaAccess login, EmbeddedStorm storm, LocalKeyManager keys) {
    return new Site(login, () -> storm, null, keys.url(), keys.operator(), keys.trusted());
  }

  private Path config(KafkaAccess login, LocalKeyManager keys) throws IOException {
    Path file = Files.createTempFile(directory, "cluster", ".yaml");
    new ObjectMapper()
        .writeValue(
            file.toFile(),
            Map.of(
                "kafka",
                login.settings(),
                "keys",
                Map.of("url", keys.url().toString()),
                "history",
                Map.of("url", historyUrl.toString())));
    return file;
  }

  private HistoryServer.Settings historySettings(LocalKeyManager keys) {
    return new HistoryServer.Settings(
        "127.0.0.1", historyUrl.getPort(), keys.trusted().path().resolve("signers.pem"), null);
  }
}
