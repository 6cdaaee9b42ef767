package io.secstream.cli.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.secstream.cli.internal.command.Background;
import io.secstream.cli.internal.command.Call;
import io.secstream.cli.internal.device.Link;
import io.secstream.cli.internal.device.LinuxDevice;
import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.device.DeviceClient;
import io.secstream.device.internal.Outgoing;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.TopicReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Small devices, Mosquitto, the gateway, the key manager and the embedded engine, all real. */
@Timeout(240)
class GatewayTest {
  private static final List<String> SEALED =
      List.of("honest", "liar", "victim", "patient", "flood", "stolen", "returning");

  private static final String SITE =
      """
        site: |
          SELECT window_start, SUM(kw) AS total, COUNT(*) AS n
          FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
          GROUP BY window_start, window_end
      """;

  private static final FutureTask<Boolean> programs =
      new FutureTask<>(
          () -> {
            EmulatedMeter.build();
            LinuxDevice.build();
            return true;
          });

  @TempDir static Path directory;
  private static EmbeddedCluster cluster;
  private static Operator operator;
  private static Link kafkaLink;
  private static Mosquitto broker;
  private static Background gateway;
  private static Path config;

  /** One test runs it, on readings of its second hour. The others look at its topic. */
  private static Deployment app;

  private static final Map<String, SealedDevice> devices = new HashMap<>();

  @BeforeAll
  static void startServers() throws Exception {
    new Thread(programs).start();
    cluster = EmbeddedCluster.start(directory.resolve("cluster"));
    operator =
        new Operator(directory, KafkaAccess.at(cluster.kafka().bootstrapServers()), cluster::storm)
            .serve();
    app = operator.register(Meters.app(Meters.HOURLY + SITE));
    devices.put("m3", new SealedDevice(operator.token("m3", "--sealed", "--group", "mixed")));
    for (String name : SEALED) {
      devices.put(name, new SealedDevice(operator.token(name, "--sealed")));
    }
    broker =
        new Mosquitto(
            directory.resolve("broker"),
            devices.values().stream().map(SealedDevice::user).toList());
    kafkaLink = new Link();
    kafkaLink.connect(cluster.kafka());
    Files.writeString(directory.resolve("key.pem"), operator.keys("authority").expect(0).out());
    config =
        Files.writeString(
            directory.resolve("gateway.yaml"),
            """
            kafka: {bootstrap.servers: '%s', reconnect.backoff.max.ms: 100}
            keys: {url: '%s'}
            gateway:
              broker: mqtts://127.0.0.1:%d
              broker_authority: broker/broker.pem
              user: gateway
              password: %s
              key_authority: key.pem
            """
                .formatted(kafkaLink.address(), operator.url, broker.tlsPort, Mosquitto.PASSWORD));
    gateway = new Background("gateway", "--config", config, "--serve", "0");
    Background.await(gateway::err, "The MQTT broker answers");
  }

  @AfterAll
  static void stopServers() throws Exception {
    try (EmbeddedCluster engine = cluster;
        Operator keys = operator;
        Link link = kafkaLink;
        Mosquitto mosquitto = broker) {
      gateway.close();
      assertThat(gateway.err()).contains("The gateway stops").doesNotContain(Mosquitto.PASSWORD);
    }
  }

  @Test
  void oneWindowFromJavaLinuxAndACortexM3IsExactAcrossARotationAndAPowerCut() throws Exception {
    Path board = directory.resolve("m3");
    try (Meters meters = new Meters(app);
        DeviceClient java = operator.open(operator.enrol("java", "--group", "mixed"))) {
      programs.get();
      Path folder = directory.resolve("linux");
      LinuxDevice.run("enrol", operator.token("linux", "--group", "mixed"), folder).expect(0);
      List<DeviceBundle> senders =
          Stream.of("java", "linux", "m3").map(name -> app.enrol(name, "readings")).toList();
      try (LinuxDevice linux =
              LinuxDevice.start(
                  "publish",
                  folder,
                  "--kafka",
                  cluster.kafka().bootstrapServers(),
                  "--stream",
                  "readings");
          EmulatedMeter m3 = new EmulatedMeter(board, devices.get("m3"), broker)) {
        java.publish("readings", Meters.reading("java", 61, 1));
        linux.write(line(62, 2));
        Operator.eventually(() -> assertThat(meters.sentBy(senders.get(1))).isNotEmpty());
        m3.sense(Meters.minute(63), 4);
        m3.awaitSaid("Kafka has an envelope", 1);

        assertThat(operator.keys("rotate", "mixed", "--wait", "90s").expect(0).err()).isEmpty();
        java.publish("readings", Meters.reading("java", 64, 8));
        linux.write(line(65, 16)).finish().expect(0);
        m3.sense(Meters.minute(66), 5000);
        m3.sense(Meters.minute(66), -32);
        m3.awaitSaid("refused a reading", 1);
        m3.awaitSaid("Kafka has an envelope", 2);

        kafkaLink.loseAnswers();
        m3.sense(Meters.minute(67), 64);
        m3.sense(Meters.minute(68), 128);
        m3.awaitSaid("stored an envelope", 4);
      } finally {
        kafkaLink.connect(cluster.kafka());
      }
      try (EmulatedMeter m3 = new EmulatedMeter(board, devices.get("m3"), broker)) {
        m3.awaitSaid("started on stored keys", 1);
        m3.awaitSaid("the pool is full", 1);
        m3.sense(Meters.minute(69), 256);
        m3.awaitSaid("Kafka has an envelope", 3);
        operator.keys("revoke", "m3", "--wait", "0s").expect(0);
        m3.awaitSaid("erased the keys", 1);
      }
      java.flush();
      meters.end();

      assertThat(meters.rows("site")).contains("60 447 9");
      assertThat(meters.rows("hourly"))
          .filteredOn(row -> row.startsWith("60 "))
          .containsExactlyInAnyOrder("60 java 9", "60 linux 18", "60 m3 420");
      for (DeviceBundle sender : senders) {
        assertThat(meters.sentBy(sender))
            .extracting(sent -> HexFormat.of().toHexDigits(sent.getKeySet()))
            .hasSameElementsAs(
                operator.group("mixed").epochs().stream()
                    .limit(2)
                    .map(KeyStatus.Epoch::keySet)
                    .toList());
      }
    }
  }

  @Test
  void onlyADevicesOwnReadingForAStreamReachesKafka() throws Exception {
    try (MqttDevice liar = connect("liar");
        MqttDevice victim = connect("victim")) {
      Outgoing own = reading(liar, 1);
      Outgoing foreign = reading(victim, 2);
      ByteString mark = ByteString.copyFrom(Envelopes.end());
      String stream = own.topic();

      liar.send(foreign);
      liar.publish(
          MqttDevice.topicOf(victim.sealed.user(), "publish/" + stream),
          foreign.envelope().toByteArray());
      liar.send(stream, mark.toByteArray());
      liar.send(stream, mark.concat(own.envelope()).toByteArray());
      liar.send(stream, foreign.envelope().concat(own.envelope()).toByteArray());
      liar.send(stream, own.envelope().substring(0, 40).toByteArray());
      liar.send(stream, new byte[0]);
      liar.send(Topic.results(app.plan().app()).name(), own.envelope().toByteArray());
      liar.send(stream + "-invented", own.envelope().toByteArray());
      liar.ask(new byte[50]);
      liar.deliver(own);

      awaitCounts("other_device\"} 1.0", "mark\"} 2.0", "malformed\"} 3.0", "wrong_topic\"} 2.0");
      awaitCounts("ask_refused\"} 1.0");
      assertThat(gateway.err()).contains("Dropped a message of " + liar.sealed.user() + " (mark");
      assertThat(recordsIn(stream))
          .filteredOn(
              record ->
                  record.envelope().equals(mark)
                      || record.envelope().startsWith(foreign.envelope())
                      || record.envelope().endsWith(own.envelope()))
          .containsExactly(own);
      assertThat(victim.acks).isEmpty();
    }
  }

  @Test
  void whileKafkaIsAwayNothingIsAcknowledgedAndAFloodCrowdsOutNoOtherDevice() throws Exception {
    try (MqttDevice patient = connect("patient");
        MqttDevice flood = connect("flood")) {
      patient.deliver(reading(patient, 1));
      Outgoing waiting = reading(patient, 2);
      Outgoing repeated = reading(flood, 3);
      kafkaLink.cut();
      try {
        for (int i = 0; i < 300; i++) {
          flood.send(repeated);
        }
        patient.send(waiting);
        assertThat(patient.news()).isIn(SealedDevice.NO_NEWS, SealedDevice.BUNDLE);
        assertThat(gateway.err()).contains(flood.sealed.user() + " (over_allowance");
        assertThat(patient.acks.poll(500, TimeUnit.MILLISECONDS)).isNull();
        assertThat(flood.acks).isEmpty();
      } finally {
        kafkaLink.connect(cluster.kafka());
      }

      assertThat(waiting.envelope().toByteArray()).endsWith(patient.acks.take());
      assertThat(recordsIn(waiting.topic())).contains(waiting);
    }
  }

  @Test
  void theGatewayOutlastsTheBrokerAndTheKeyManager() throws Exception {
    broker.close();
    operator.stopServer();
    try {
      Background.await(gateway::err, "The MQTT broker is out of reach");
    } finally {
      broker.start();
    }
    try (MqttDevice device = new MqttDevice(broker, devices.get("returning"))) {
      try {
        Operator.eventually(
            () -> {
              device.ask(device.sealed.ask());
              assertThat(gateway.err()).contains("The key manager is out of reach");
            });
        Background.await(() -> gateway.get("/health"), "503 key-manager does not answer");
      } finally {
        operator.serve();
      }
      assertThat(device.news()).isEqualTo(SealedDevice.BUNDLE);
      device.deliver(reading(device, 1));
    }
  }

  @Test
  void anAnswerOpensOnlyUnalteredForItsDeviceAndItsAsk() throws Exception {
    try (MqttDevice honest = new MqttDevice(broker, devices.get("honest"))) {
      byte[] earlier = honest.answer();
      byte[] answer = honest.answer();
      byte[] altered = answer.clone();
      altered[answer.length / 2] ^= 1;

      assertThatThrownBy(() -> honest.sealed.open(altered))
          .isInstanceOf(InvalidCiphertextException.class);
      assertThatThrownBy(() -> honest.sealed.open(earlier))
          .isInstanceOf(InvalidCiphertextException.class);
      assertThatThrownBy(() -> devices.get("liar").open(answer))
          .isInstanceOf(InvalidCiphertextException.class);
      assertThat(honest.sealed.open(answer)).isEqualTo(SealedDevice.BUNDLE);
    }
  }

  @Test
  void aRevokedDeviceHearsOfItThroughTheGateway() throws Exception {
    try (MqttDevice stolen = connect("stolen")) {
      operator.keys("revoke", "stolen", "--wait", "0s").expect(0);
      assertThat(stolen.news()).isEqualTo(SealedDevice.REVOKED);
    }
  }

  @Test
  void settingsThatCannotWorkAreRefusedByName() throws IOException {
    Path wrong = Files.writeString(directory.resolve("wrong"), "hunter\n");
    Map.of(
            List.of("--password-file", wrong), "refuses the login",
            List.of("--broker-authority", directory.resolve("key.pem")), "is not trusted",
            List.of("--key-authority", wrong), "must hold certificates",
            List.of("--broker", "mqtt://127.0.0.1:" + broker.port), "is for TLS",
            List.of("--broker", "mqtts://gateway:hunter@127.0.0.1:" + broker.tlsPort),
                "mqtt://HOST:PORT")
        .forEach(
            (option, reason) ->
                assertThat(
                        Call.of("gateway", "--config", config, option.get(0), option.get(1))
                            .expect(2)
                            .err())
                    .contains(reason)
                    .doesNotContain("hunter"));
  }

  private static String line(int minute, int kw) {
    return "{\"ts\": \"" + Meters.minute(minute) + "\", \"kw\": " + kw + "}";
  }

  private static MqttDevice connect(String name) throws InterruptedException {
    MqttDevice device = new MqttDevice(broker, devices.get(name));
    assertThat(device.news()).isEqualTo(SealedDevice.BUNDLE);
    return device;
  }

  private static Outgoing reading(MqttDevice device, int kw) {
    return Meters.encrypt(device.sealed.bundle(), 0, kw);
  }

  private static void awaitCounts(String... lines) {
    Operator.eventually(() -> assertThat(gateway.get("/metrics")).contains(lines));
  }

  /** Each with the partition that it is in. */
  private static List<Outgoing> recordsIn(String name) {
    Topic topic = new Topic(name, app.plan().contract("readings").topic().partitions());
    List<Outgoing> records = new ArrayList<>();
    for (int i = 0; i < topic.partitions(); i++) {
      int partition = i;
      try (TopicReader log = new TopicReader(app.kafka(), topic, partition)) {
        log.readToEnd(
            (key, value) -> records.add(new Outgoing(name, partition, ByteString.copyFrom(value))));
      }
    }
    return records;
  }
}
