package io.secstream.cli.internal.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.protobuf.ByteString;
import io.secstream.cli.internal.embedded.EmbeddedKafka;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.TopologyCompiler;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.internal.key.ShortKeys;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.device.BufferFullException;
import io.secstream.device.DeviceClient;
import io.secstream.device.DeviceOptions;
import io.secstream.device.internal.KafkaTransport;
import io.secstream.device.internal.Outgoing;
import io.secstream.keymanager.internal.KeyManager;
import io.secstream.keymanager.internal.KeySet;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.runtime.internal.kafka.AppTopics;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.schema.InvalidReadingException;
import io.secstream.topologies.internal.smartmeter.SmartMeter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The public client against a real broker. Each test is a device of its own. */
@Timeout(180)
class DeviceClientTest {
  private static final Plan PLAN =
      TopologyCompiler.compile(new SmartMeter().topology(), CompileOptions.defaults()).plan();
  private static final DeviceContract CONTRACT = PLAN.source("readings").contract();
  private static final KeyManager KEYS =
      new KeyManager(PLAN, seed -> ShortKeys.paillier(seed, 512));
  private static final KeySet KEY_SET = KEYS.newEpoch("north");
  private static final Instant TIME = Instant.parse("2025-01-06T17:07:42Z");

  @TempDir static Path directory;
  private static EmbeddedKafka kafka;
  private static int devices;

  private final String name = "home-" + ++devices;
  private final DeviceBundle bundle = KEYS.forDevice(name, List.of("readings"), KEY_SET);
  private Link link;
  @TempDir Path folder;

  @BeforeAll
  static void startBroker() {
    kafka = EmbeddedKafka.start(directory);
    new AppTopics(KafkaAccess.at(kafka.bootstrapServers()), PLAN).create();
  }

  @AfterAll
  static void stopBroker() {
    kafka.close();
  }

  @BeforeEach
  void connect() throws IOException {
    link = new Link();
    link.connect(kafka);
  }

  @AfterEach
  void disconnect() throws IOException {
    link.close();
  }

  @Test
  void closeDeliversEachGoodReadingInOrderAndNoBadOne() throws Exception {
    DeviceClient device = patient();
    publish(device, 0, 3);
    assertThatThrownBy(() -> device.publish("readings", reading(-1)))
        .isInstanceOf(InvalidReadingException.class);
    assertThatThrownBy(() -> device.publish("raedings", reading(1)))
        .hasMessage("this device has no stream 'raedings'; it has [readings]");
    publish(device, 3, 50);
    device.close();
    device.close();

    assertThat(watts(stored())).isEqualTo(upTo(50));
    assertThat(stored().stream().map(envelope -> open(envelope).getSequence())).isEqualTo(upTo(50));
    assertThat(stored()).noneMatch(envelope -> envelope.toStringUtf8().contains(name));
    assertThatThrownBy(() -> device.publish("readings", reading(1))).hasMessageContaining("closed");
  }

  @Test
  void threadsShareAClientWithoutLosingOrReorderingASequenceNumber() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try (DeviceClient device = patient()) {
      Callable<Void> work =
          () -> {
            publish(device, 0, 50);
            device.flush();
            return null;
          };
      for (Future<Void> done : threads.invokeAll(Collections.nCopies(4, work))) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }

    assertThat(stored().stream().map(envelope -> open(envelope).getSequence()))
        .isEqualTo(upTo(200));
  }

  @Test
  void brokerOutageLosesNothing() throws Exception {
    try (DeviceClient device = impatient()) {
      publish(device, 0, 5);
      flushUntilDone(device);
      link.cut();
      kafka.close();
      try {
        publish(device, 5, 10);
        assertThatThrownBy(device::flush)
            .isInstanceOf(IOException.class)
            .hasMessageContaining("5 envelopes");
        publish(device, 10, 11);
      } finally {
        kafka = EmbeddedKafka.start(directory);
      }
      link.connect(kafka);
      awaitEmptyBuffer(device);
    }

    assertThat(watts(firstArrivals())).isEqualTo(upTo(11));
  }

  @Test
  void readingWhoseAnswerWasLostIsSentAgainByteForByte() throws Exception {
    try (DeviceClient device = impatient()) {
      publish(device, 0, 1);
      flushUntilDone(device);
      link.loseAnswers();
      publish(device, 1, 2);
      assertThatThrownBy(device::flush).hasMessageContaining("1 envelope");
      assertThat(watts(firstArrivals())).isEqualTo(upTo(2));
      link.connect(kafka);
      flushUntilDone(device);
    }

    assertThat(watts(stored())).endsWith(1L, 1L);
    assertThat(watts(firstArrivals())).isEqualTo(upTo(2));
  }

  /** Each reading is a batch, so the oldest gives up while younger ones are still waiting. */
  @Test
  void laterReadingsDoNotOvertakeOneThatFailed() throws Exception {
    try (DeviceClient device = impatient()) {
      publish(device, 0, 1);
      flushUntilDone(device);
      link.cut();
      publish(device, 1, 20);
      assertThatThrownBy(device::flush).isInstanceOf(IOException.class);
      publish(device, 20, 30);
      link.connect(kafka);
      flushUntilDone(device);
    }

    assertThat(watts(firstArrivals())).isEqualTo(upTo(30));
  }

  @Test
  void withoutABrokerPublishNeverWaitsAndAFullBufferRefusesTheReading() throws Exception {
    link.cut();
    DeviceOptions small = DeviceOptions.defaults().withBufferIn(folder).withBufferBytes(4096);
    AtomicInteger taken = new AtomicInteger();
    // Kafka's producer, as it is set here, would wait a minute for its first contact.
    try (DeviceClient device =
        DeviceClient.open(
            bundle.toBytes(),
            Map.of("bootstrap.servers", link.address(), "reconnect.backoff.max.ms", 50),
            small)) {
      assertThatThrownBy(
              () -> {
                for (; taken.get() < 100; taken.incrementAndGet()) {
                  device.publish("readings", reading(taken.get()));
                }
              })
          .isInstanceOf(BufferFullException.class)
          .hasMessageContaining("has not confirmed " + taken + " envelopes");
      assertThat(device.bufferedBytes()).isBetween(2048L, 4096L);

      link.connect(kafka);
      awaitEmptyBuffer(device);
      publish(device, taken.get(), taken.incrementAndGet());
    }

    assertThat(watts(stored())).isEqualTo(upTo(taken.get()));
    assertThat(stored().stream().map(envelope -> open(envelope).getSequence()))
        .isEqualTo(upTo(taken.get()));
  }

  @Test
  void readingsWaitForTheClockAndFlushSaysSo() throws Exception {
    AtomicReference<Instant> clock = new AtomicReference<>();
    DeviceOptions options =
        DeviceOptions.defaults()
            .withClock(() -> Optional.ofNullable(clock.get()))
            .withHeldBytes(1000)
            .withoutBackgroundPrecomputation();
    try (DeviceClient device =
        DeviceClient.open(bundle.toBytes(), Map.of("bootstrap.servers", link.address()), options)) {
      device.publish("readings", Map.of("meter", name, "kw", 0));
      device.publish("readings", Map.of("meter", name, "kw", 0.001));
      assertThatThrownBy(() -> device.publish("readings", Map.of("meter", name, "kw", 9)))
          .isInstanceOf(BufferFullException.class)
          .hasMessageContaining("the clock is not set");
      assertThatThrownBy(device::flush).hasMessageContaining("2 readings had no time");
      assertThat(device.poolDepth()).isZero();
      assertThat(device.precompute(Duration.ZERO)).isTrue();
      assertThat(device.poolDepth()).isOne();

      clock.set(TIME);
    }

    assertThat(watts(stored())).isEqualTo(upTo(2));
  }

  @Test
  void closeSaysHowManyReadingsItLost() throws Exception {
    link.cut();
    DeviceClient device = impatient();
    publish(device, 0, 1);

    assertThatThrownBy(device::close)
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll("1 envelope", "is lost");
  }

  @Test
  void interruptLosesNothing() throws Exception {
    link.cut();
    try (DeviceClient device = patient()) {
      Thread.currentThread().interrupt();
      publish(device, 0, 1);
      Throwable outcome = catchThrowable(device::flush);

      assertThat(Thread.interrupted()).isTrue();
      assertThat(outcome).isInstanceOf(InterruptedIOException.class);
      link.connect(kafka);
    }

    assertThat(watts(firstArrivals())).isEqualTo(upTo(1));
  }

  /** Only a topic that keeps the sender's stamp shows it to a consumer, but every log holds it. */
  @Test
  void recordCarriesNeitherAKeyNorTheDevicesClock() throws Exception {
    try (Admin admin = KafkaAccess.at(kafka.bootstrapServers()).newAdmin();
        KafkaTransport transport =
            new KafkaTransport(Map.of("bootstrap.servers", link.address()))) {
      admin.createTopics(List.of(new NewTopic("stamped", 1, (short) 1))).all().get();
      transport.send(new Outgoing("stamped", 0, ByteString.copyFrom(Envelopes.tick())));
      transport.flush();
    }

    assertThat(records(new TopicPartition("stamped", 0)))
        .singleElement()
        .satisfies(
            record -> {
              assertThat(record.timestamp()).isZero();
              assertThat(record.key()).isNull();
            });
  }

  @Test
  void wrongBundleOrSettingIsRefusedAtOnce() {
    Map<String, String> settings = Map.of("bootstrap.servers", link.address());
    byte[] newer = bundle.toBytes().reveal();
    newer[1] = 2;

    Map.<String, Runnable>of(
            "transactional.id",
            () ->
                DeviceClient.open(
                    bundle.toBytes(),
                    Map.of("bootstrap.servers", link.address(), "transactional.id", "t")),
            "upgrade SecStream",
            () -> DeviceClient.open(SecretBytes.copyOf(newer), settings),
            "not made for a device",
            () -> DeviceClient.open(KEYS.forTrustedTier().toBytes(), settings),
            "bootstrap.servers",
            () -> DeviceClient.open(bundle.toBytes(), Map.of()),
            "linger.ms",
            () ->
                DeviceClient.open(
                    bundle.toBytes(),
                    Map.of("bootstrap.servers", link.address(), "linger.ms", "soon")))
        .forEach(
            (reason, opening) ->
                assertThatThrownBy(opening::run)
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining(reason));
  }

  private DeviceClient patient() {
    return DeviceClient.open(bundle.toBytes(), Map.of("bootstrap.servers", link.address()));
  }

  private DeviceClient impatient() {
    return DeviceClient.open(
        bundle.toBytes(),
        Map.of(
            "bootstrap.servers",
            link.address(),
            "batch.size",
            0,
            // Were the metadata dropped, a new reading would fail before the queued ones do.
            "metadata.recovery.strategy",
            "none",
            "max.block.ms",
            1000,
            "request.timeout.ms",
            1500,
            "delivery.timeout.ms",
            2000,
            "reconnect.backoff.max.ms",
            50));
  }

  private static void awaitEmptyBuffer(DeviceClient device) throws InterruptedException {
    while (device.bufferedBytes() > 0) {
      Thread.sleep(10);
    }
  }

  /** On a busy machine an impatient device may give up on a healthy broker. */
  private static void flushUntilDone(DeviceClient device) {
    for (Throwable failure = catchThrowable(device::flush);
        failure != null;
        failure = catchThrowable(device::flush)) {
      assertThat(failure).isExactlyInstanceOf(IOException.class);
    }
  }

  private void publish(DeviceClient device, int fromWatts, int toWatts) throws IOException {
    for (int watts = fromWatts; watts < toWatts; watts++) {
      device.publish("readings", reading(watts));
    }
  }

  private Map<String, ?> reading(int watts) {
    return Map.of("meter", name, "ts", TIME, "kw", BigDecimal.valueOf(watts, 3));
  }

  /** A reading that was encrypted anew would differ from its first copy, and so show twice. */
  private List<ByteString> firstArrivals() {
    return stored().stream().distinct().toList();
  }

  private List<ByteString> stored() {
    Topic topic = CONTRACT.topic();
    return records(
            new TopicPartition(
                topic.name(), Envelopes.partitionOf(bundle.pseudonym(), topic.partitions())))
        .stream()
        .map(record -> ByteString.copyFrom(record.value()))
        .filter(envelope -> open(envelope).getDevice().equals(bundle.pseudonym()))
        .toList();
  }

  private static List<ConsumerRecord<byte[], byte[]>> records(TopicPartition partition) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            kafka.bootstrapServers(),
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            10);
    try (var consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(List.of(partition));
      long end = consumer.endOffsets(List.of(partition)).get(partition);
      List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
      while (consumer.position(partition) < end) {
        consumer.poll(Duration.ofSeconds(1)).forEach(records::add);
      }
      return records;
    }
  }

  private static List<Long> watts(List<ByteString> envelopes) {
    Column.Packed column =
        (Column.Packed)
            CONTRACT.columns().stream()
                .filter(Column.Packed.class::isInstance)
                .findFirst()
                .orElseThrow();
    int place = CONTRACT.columns().indexOf(column);
    int slot = column.slots().stream().map(Slot::content).toList().indexOf(Slot.Content.VALUE);
    SecretBytes key = KEYS.forTrustedTier().keySets().get(0).get(column.key());
    return new PaillierDecryptor(PaillierPrivateKey.parse(key))
            .decrypt(
                envelopes.stream()
                    .map(envelope -> open(envelope).getColumns(place).toByteArray())
                    .toList())
            .stream()
            .map(packed -> SlotLayout.of(column.slotBits()).unpack(packed)[slot].longValueExact())
            .toList();
  }

  private static EncryptedReading open(ByteString envelope) {
    return Format.ENVELOPE
        .parse(envelope.toByteArray(), Envelope.parser(), Envelope::getVersion)
        .getReading();
  }

  private static List<Long> upTo(int end) {
    return LongStream.range(0, end).boxed().toList();
  }
}
