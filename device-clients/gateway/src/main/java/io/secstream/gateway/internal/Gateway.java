package io.secstream.gateway.internal;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Carries envelopes from MQTT to Kafka, and asks to the key manager. It stores nothing and holds no
 * key: what it drops, the device sends again.
 */
public final class Gateway implements AutoCloseable {
  private static final List<String> FILTERS =
      List.of("secstream/+/publish/#", "secstream/+/keys/ask");
  private static final Pattern DEVICE_TOPIC =
      Pattern.compile("secstream/([0-9a-f]{32})/(?:keys/ask|publish/(.*))");

  private final Journal journal;
  private final MqttLink link;
  private final AskRelay asks;
  private final KafkaRelay parcels;

  /**
   * Connects to nothing but Kafka yet.
   *
   * @param keyAuthority the certificates that vouch for the key manager
   * @throws GatewayException if a file of certificates is unusable
   */
  public Gateway(
      Broker broker,
      Map<String, String> kafka,
      URI keyManager,
      Path keyAuthority,
      Journal journal) {
    this.journal = journal;
    link = new MqttLink(broker, journal);
    asks =
        new AskRelay(
            keyManager,
            keyAuthority,
            journal,
            (user, answer) -> reply(user, "keys/answer", answer));
    parcels =
        new KafkaRelay(
            kafka, journal, parcel -> reply(parcel.user(), "ack", parcel.acknowledgement()));
  }

  /**
   * Serves until the thread is interrupted, through any outage.
   *
   * @throws GatewayException if the broker refuses the login or is not trusted, at the start
   */
  public void serve() throws InterruptedException {
    link.serve(FILTERS, this::receive);
  }

  @Override
  public void close() {
    asks.close();
    parcels.close();
    link.close();
  }

  private void receive(String topic, byte[] payload) {
    Matcher parts = DEVICE_TOPIC.matcher(topic);
    if (!parts.matches()) {
      journal.dropped(Fate.WRONG_TOPIC, "no device", "it came on " + topic);
      return;
    }
    String user = parts.group(1);
    String kafkaTopic = parts.group(2);
    try {
      if (kafkaTopic == null) {
        asks.offer(user, payload);
      } else {
        parcels.offer(Parcel.admit(user, kafkaTopic, payload));
      }
    } catch (Refusal e) {
      journal.dropped(e.fate(), user, e.reason());
    } catch (RuntimeException e) {
      // The MQTT client would answer it by handing on no further message.
      journal.dropped(Fate.NOT_TAKEN, user, "unexpected failure: " + e);
    }
  }

  private void reply(String user, String subject, byte[] payload) {
    link.reply(user, "secstream/" + user + "/" + subject, payload);
  }
}
