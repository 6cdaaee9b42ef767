package io.secstream.gateway.internal;

import java.util.Locale;

/** A server that the gateway depends on. */
public enum Peer {
  MQTT_BROKER("The MQTT broker"),
  KAFKA("Kafka"),
  KEY_MANAGER("The key manager");

  private final String subject;

  Peer(String subject) {
    this.subject = subject;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String subject() {
    return subject;
  }
}
