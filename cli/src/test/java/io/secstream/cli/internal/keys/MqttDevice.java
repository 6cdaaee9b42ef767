package io.secstream.cli.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt3.Mqtt3AsyncClient;
import com.hivemq.client.mqtt.mqtt3.Mqtt3Client;
import io.secstream.device.internal.Outgoing;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A sealed device that is logged in at the broker, and sends whatever a test gives it. */
final class MqttDevice implements AutoCloseable {
  final SealedDevice sealed;
  final BlockingQueue<byte[]> acks = new LinkedBlockingQueue<>();
  private final BlockingQueue<byte[]> answers = new LinkedBlockingQueue<>();
  private final Mqtt3AsyncClient client;

  MqttDevice(Mosquitto broker, SealedDevice sealed) {
    this.sealed = sealed;
    client =
        Mqtt3Client.builder()
            .identifier(sealed.user())
            .serverHost("127.0.0.1")
            .serverPort(broker.port)
            .simpleAuth()
            .username(sealed.user())
            .password(Mosquitto.PASSWORD.getBytes(UTF_8))
            .applySimpleAuth()
            .buildAsync();
    client.publishes(
        MqttGlobalPublishFilter.ALL,
        message ->
            (message.getTopic().toString().endsWith("/ack") ? acks : answers)
                .add(message.getPayloadAsBytes()));
    client.connect().join();
    for (String subject : List.of("ack", "keys/answer")) {
      client.subscribeWith().topicFilter(topicOf(sealed.user(), subject)).send().join();
    }
  }

  static String topicOf(String user, String subject) {
    return "secstream/" + user + "/" + subject;
  }

  /** Returns once the broker has dealt with it. */
  void publish(String topic, byte[] payload) {
    client.publishWith().topic(topic).qos(MqttQos.AT_LEAST_ONCE).payload(payload).send().join();
  }

  void send(String kafkaTopic, byte[] envelope) {
    publish(topicOf(sealed.user(), "publish/" + kafkaTopic), envelope);
  }

  void send(Outgoing reading) {
    send(reading.topic(), reading.envelope().toByteArray());
  }

  /** Sends it until it is acknowledged, and fails at the acknowledgement of any other. */
  void deliver(Outgoing reading) throws InterruptedException {
    byte[] ack = null;
    while (ack == null) {
      send(reading);
      ack = acks.poll(2, TimeUnit.SECONDS);
    }
    assertThat(ack).hasSize(16);
    assertThat(reading.envelope().toByteArray()).endsWith(ack);
  }

  void ask(byte[] ask) {
    publish(topicOf(sealed.user(), "keys/ask"), ask);
  }

  /** Repeats one ask until it is answered. A late answer to an earlier one does not count. */
  byte[] answer() throws InterruptedException {
    byte[] ask = sealed.ask();
    answers.clear();
    byte[] answer = null;
    while (answer == null || !sealed.isForLastAsk(answer)) {
      ask(ask);
      answer = answers.poll(2, TimeUnit.SECONDS);
    }
    return answer;
  }

  int news() throws InterruptedException {
    return sealed.open(answer());
  }

  @Override
  public void close() {
    client.disconnect().exceptionally(gone -> null).join();
  }
}
