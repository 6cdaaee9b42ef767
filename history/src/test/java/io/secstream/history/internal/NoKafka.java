package io.secstream.history.internal;

import com.google.protobuf.ByteString;
import io.secstream.keymanager.internal.service.Cloud;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.VertexCode.Use;
import io.secstream.protocol.internal.wire.LogPosition;
import io.secstream.protocol.internal.wire.StoredEdition;
import io.secstream.protocol.internal.wire.TableRequest;
import java.util.List;

/**
 * Lets the key manager run where no stage does. The command's own tests have it with a real Kafka.
 */
final class NoKafka implements Cloud {
  @Override
  public List<String> existingTopics(Plan plan) {
    return List.of();
  }

  @Override
  public void createTopics(Plan plan, IngressKey key) {}

  @Override
  public void publishKeys(Plan plan, PublicKeySet keys) {}

  @Override
  public void checkTable(Plan plan, TableRequest table) {}

  @Override
  public void publishTable(Plan plan, StoredEdition edition, List<DeviceBundle> senders) {}

  @Override
  public void announceTable(Plan plan, IngressKey key, StoredEdition edition) {}

  @Override
  public List<LogPosition> markAll(Plan plan, IngressKey key, byte[] mark) {
    return List.of();
  }

  @Override
  public List<LogPosition> markDevice(
      Plan plan, IngressKey key, ByteString pseudonym, byte[] mark) {
    return List.of();
  }

  @Override
  public void startClock(Plan plan) {}

  @Override
  public List<Use> usesOf(Plan plan, long keySet, List<LogPosition> marks) {
    return List.of();
  }

  @Override
  public void withdraw(Plan plan, long keySet) {}

  @Override
  public void appendToLedger(String storeId, List<byte[]> entries) {}

  @Override
  public List<byte[]> readLedger(String storeId) {
    return List.of();
  }
}
