package io.secstream.cli.internal.keys;

import com.google.protobuf.ByteString;
import io.secstream.device.internal.TableEncryptor;
import io.secstream.keymanager.internal.service.Cloud;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.wire.LogPosition;
import io.secstream.protocol.internal.wire.StoredEdition;
import io.secstream.protocol.internal.wire.TableRequest;
import io.secstream.runtime.internal.kafka.AppTopics;
import io.secstream.runtime.internal.kafka.AppWriter;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.KeySetUses;
import io.secstream.runtime.internal.kafka.LedgerTopic;
import io.secstream.schema.InvalidReadingException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TopicExistsException;

/** The key manager's work in a real Kafka. */
public final class KafkaCloud implements Cloud, AutoCloseable {
  private final KafkaAccess kafka;
  private final AppWriter writer;
  private final LedgerTopic ledger;

  public KafkaCloud(KafkaAccess kafka) {
    this.kafka = kafka.impatient();
    this.writer = new AppWriter(this.kafka);
    this.ledger = new LedgerTopic(this.kafka, writer);
  }

  @Override
  public List<String> existingTopics(Plan plan) {
    return get(new AppTopics(kafka, plan)::existing);
  }

  @Override
  public void createTopics(Plan plan, IngressKey key) {
    run(
        () -> {
          try {
            new AppTopics(kafka, plan).create();
          } catch (KafkaException e) {
            // None existed when the app was stored, so these are of an attempt that broke off.
            if (!(e.getCause() instanceof TopicExistsException)) {
              throw e;
            }
          }
          writer.publishIngressKey(plan, key);
        });
  }

  @Override
  public void publishKeys(Plan plan, PublicKeySet keys) {
    run(() -> writer.publishKeys(plan, keys));
  }

  @Override
  public void checkTable(Plan plan, TableRequest table) {
    try {
      encryptorOf(plan, table);
    } catch (InvalidReadingException e) {
      throw Reason.INVALID.because(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void publishTable(Plan plan, StoredEdition edition, List<DeviceBundle> senders) {
    TableEncryptor rows = encryptorOf(plan, edition.getTable());
    // With encryption off all key sets share one copy, which must not change once it is announced.
    if (plan.plaintext() && edition.getStep() != StoredEdition.Step.STORED) {
      return;
    }
    senders.forEach(
        sender ->
            run(() -> writer.publishChunks(plan, rows.encrypt(edition.getEdition(), sender))));
  }

  @Override
  public void announceTable(Plan plan, IngressKey key, StoredEdition edition) {
    markAll(
        plan,
        key,
        new TableEncryptor(plan.table(edition.getTable().getTable()), List.of())
            .mark(edition.getEdition(), edition.getTable().getFromMillis()));
  }

  @Override
  public List<LogPosition> markAll(Plan plan, IngressKey key, byte[] mark) {
    return get(() -> writer.markAll(plan, key, mark));
  }

  @Override
  public List<LogPosition> markDevice(
      Plan plan, IngressKey key, ByteString pseudonym, byte[] mark) {
    return get(() -> writer.markDevice(plan, key, pseudonym, mark));
  }

  @Override
  public void startClock(Plan plan) {
    run(() -> writer.startClock(plan));
  }

  @Override
  public List<Use> usesOf(Plan plan, long keySet, List<LogPosition> marks) {
    KeySetUses search = new KeySetUses(kafka, plan, keySet, marks);
    List<Use> uses = new ArrayList<>();
    get(search::inStages).forEach(use -> uses.add(new Use(use, /* late= */ false)));
    long late = get(search::lateReadings);
    if (late > 0) {
      uses.add(
          new Use(
              "late readings in %s (%d); run 'secstream replay', or add --abandon-late to give them up"
                  .formatted(plan.sideTopic().name(), late),
              /* late= */ true));
    }
    return uses;
  }

  @Override
  public void withdraw(Plan plan, long keySet) {
    run(() -> writer.withdraw(plan, keySet));
  }

  @Override
  public void appendToLedger(String storeId, List<byte[]> entries) {
    run(() -> ledger.append(storeId, entries));
  }

  @Override
  public List<byte[]> readLedger(String storeId) {
    return get(() -> ledger.read(storeId));
  }

  @Override
  public void close() {
    writer.close();
  }

  private static TableEncryptor encryptorOf(Plan plan, TableRequest table) {
    return new TableEncryptor(
        plan.table(table.getTable()),
        table.getRowsList().stream().map(row -> Literals.fromWire(row.getValuesList())).toList());
  }

  private void run(Runnable work) {
    get(
        () -> {
          work.run();
          return this;
        });
  }

  private static <T> T get(Supplier<T> work) {
    try {
      return work.get();
    } catch (KafkaException e) {
      throw Reason.UNAVAILABLE.because(
          String.valueOf(e.getMessage()).startsWith("Kafka")
              ? String.valueOf(e.getMessage())
              : "Kafka failed: " + e.getMessage(),
          e);
    }
  }
}
