package io.secstream.gateway.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5AsyncClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import com.hivemq.client.mqtt.mqtt5.Mqtt5ClientBuilder;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5ConnAckException;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5SubAckException;
import com.hivemq.client.mqtt.mqtt5.message.connect.connack.Mqtt5ConnAckReasonCode;
import io.secstream.protocol.internal.codec.Envelopes;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * The gateway's connection to the broker. It keeps no session, since a device sends again whatever
 * got no reply.
 */
final class MqttLink implements AutoCloseable {
  /** Gateways that subscribe under this name share the messages. */
  private static final String SHARED = "$share/secstream-gateway/";

  private static final int KEEP_ALIVE_SECONDS = 20;
  private static final int MOST_UNREAD = 64;
  private static final int MOST_REPLIES = 16_384;

  /** The largest envelope and the longest topic. The broker drops what is larger. */
  private static final int LARGEST_PACKET_BYTES = Envelopes.MAX_READING_BYTES + 128 * 1024;

  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Set<Mqtt5ConnAckReasonCode> WRONG_LOGIN =
      Set.of(
          Mqtt5ConnAckReasonCode.NOT_AUTHORIZED, Mqtt5ConnAckReasonCode.BAD_USER_NAME_OR_PASSWORD);

  private final Broker broker;
  private final Journal journal;
  private final Optional<TrustManagerFactory> trust;
  private final ExecutorService replier =
      new ThreadPoolExecutor(
          1, 1, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MOST_REPLIES), Threads.named("mqtt"));
  private volatile @Nullable Mqtt5AsyncClient client;
  private boolean hasServed;

  MqttLink(Broker broker, Journal journal) {
    this.broker = broker;
    this.journal = journal;
    this.trust = broker.authority().map(Authorities::in);
  }

  /**
   * Hands each message's topic and payload to the receiver, which must not wait, until interrupted.
   *
   * @throws GatewayException if the broker refuses the settings before they have ever worked
   */
  void serve(List<String> filters, BiConsumer<String, byte[]> receiver)
      throws InterruptedException {
    Duration pause = SHORTEST_PAUSE;
    while (true) {
      CompletableFuture<Throwable> ended = new CompletableFuture<>();
      Mqtt5AsyncClient next = newClient(ended);
      client = next;
      try {
        connect(next, filters, receiver);
        hasServed = true;
        pause = SHORTEST_PAUSE;
        journal.reached(Peer.MQTT_BROKER);
        journal.missed(Peer.MQTT_BROKER, Journal.reasonOf(ended.get()));
      } catch (ExecutionException | TimeoutException e) {
        if (!hasServed) {
          requireWorkable(e);
        }
        journal.missed(Peer.MQTT_BROKER, Journal.reasonOf(e));
      } finally {
        var unused = next.disconnect();
      }
      Thread.sleep(pause.toMillis());
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
    }
  }

  /** Never waits. A reply that cannot go out is counted and dropped. */
  void reply(String user, String topic, byte[] payload) {
    try {
      replier.execute(() -> publish(user, topic, payload));
    } catch (RejectedExecutionException e) {
      journal.dropped(Fate.REPLY_LOST, user, "too many replies wait for the broker");
    }
  }

  @Override
  public void close() {
    replier.shutdownNow();
  }

  private void publish(String user, String topic, byte[] payload) {
    try {
      requireNonNull(client)
          .publishWith()
          .topic(topic)
          .payload(payload)
          .send()
          .get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
          .getError()
          .ifPresent(problem -> lost(user, problem));
    } catch (ExecutionException | TimeoutException e) {
      lost(user, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void lost(String user, Throwable problem) {
    journal.dropped(
        Fate.REPLY_LOST, user, "the broker did not take its reply: " + Journal.reasonOf(problem));
  }

  private Mqtt5AsyncClient newClient(CompletableFuture<Throwable> ended) {
    Mqtt5ClientBuilder builder =
        Mqtt5Client.builder()
            .serverHost(broker.address().getHost())
            .serverPort(broker.address().getPort())
            .addDisconnectedListener(context -> ended.complete(context.getCause()));
    if (broker.usesTls()) {
      builder = builder.sslConfig().trustManagerFactory(trust.orElse(null)).applySslConfig();
    }
    if (broker.user().isPresent()) {
      var login = builder.simpleAuth().username(broker.user().get());
      if (broker.password().isPresent()) {
        login = login.password(broker.password().get().getBytes(UTF_8));
      }
      builder = login.applySimpleAuth();
    }
    return builder.buildAsync();
  }

  private static void connect(
      Mqtt5AsyncClient client, List<String> filters, BiConsumer<String, byte[]> receiver)
      throws ExecutionException, TimeoutException, InterruptedException {
    // On the thread that reads the socket, so that nothing piles up between the two.
    client.publishes(
        MqttGlobalPublishFilter.ALL,
        message -> receiver.accept(message.getTopic().toString(), message.getPayloadAsBytes()),
        Runnable::run);
    client
        .connectWith()
        .keepAlive(KEEP_ALIVE_SECONDS)
        .restrictions()
        .receiveMaximum(MOST_UNREAD)
        .maximumPacketSize(LARGEST_PACKET_BYTES)
        .applyRestrictions()
        .send()
        .get();
    for (String filter : filters) {
      client
          .subscribeWith()
          .topicFilter(SHARED + filter)
          .qos(MqttQos.AT_MOST_ONCE)
          .send()
          .get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void requireWorkable(Exception failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Mqtt5ConnAckException refusal
          && WRONG_LOGIN.contains(refusal.getMqttMessage().getReasonCode())) {
        throw refused("refuses the login; check the gateway's user and password", failure);
      } else if (cause instanceof Mqtt5SubAckException) {
        throw refused("refuses the subscription; let the gateway read secstream/#", failure);
      } else if (cause instanceof CertificateException) {
        throw refused(
            "is not trusted (" + Journal.reasonOf(cause) + "); check the broker authority",
            failure);
      }
    }
  }

  private GatewayException refused(String problem, Exception cause) {
    return new GatewayException("the MQTT broker at " + broker + " " + problem, cause);
  }
}
