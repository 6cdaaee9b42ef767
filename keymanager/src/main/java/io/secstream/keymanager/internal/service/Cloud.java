package io.secstream.keymanager.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.wire.LogPosition;
import io.secstream.protocol.internal.wire.StoredEdition;
import io.secstream.protocol.internal.wire.TableRequest;
import java.util.List;

/**
 * What the key manager does in Kafka. Each call returns once Kafka has what it wrote, and may be
 * repeated. One that fails throws {@link KeyServiceException}.
 */
public interface Cloud {
  /**
   * Something that cannot be read without a key set.
   *
   * @param late whether it is late readings on the side topic, which stay there until replayed
   */
  record Use(String description, boolean late) {}

  /** Those of the plan's topics that exist. */
  List<String> existingTopics(Plan plan);

  /** Makes the topics, and publishes the key with which the cloud checks their records. */
  void createTopics(Plan plan, IngressKey key);

  void publishKeys(Plan plan, PublicKeySet keys);

  /** Refuses rows that the table cannot hold. */
  void checkTable(Plan plan, TableRequest table);

  /** Writes an edition once under each bundle's key set. */
  void publishTable(Plan plan, StoredEdition edition, List<DeviceBundle> senders);

  /** Has the readings that follow joined with the edition. */
  void announceTable(Plan plan, IngressKey key, StoredEdition edition);

  /** Writes a mark to every partition of the devices' streams. */
  List<LogPosition> markAll(Plan plan, IngressKey key, byte[] mark);

  /** Writes a mark to one device's partition of each stream. */
  List<LogPosition> markDevice(Plan plan, IngressKey key, ByteString pseudonym, byte[] mark);

  /** Lets the broker's clock move the watermarks from now on. */
  void startClock(Plan plan);

  /** Readings that follow the marks are left out. */
  List<Use> usesOf(Plan plan, long keySet, List<LogPosition> marks);

  /** Removes a key set's public keys and its copies of tables. */
  void withdraw(Plan plan, long keySet);

  void appendToLedger(String storeId, List<byte[]> entries);

  List<byte[]> readLedger(String storeId);
}
