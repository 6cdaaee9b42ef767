package io.secstream.keymanager.internal.store;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.UnsafeByteOperations;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.keymanager.internal.store.KeyStoreException.Problem;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.wire.AuditEntry;
import io.secstream.protocol.internal.wire.StoredSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;

/**
 * All that the key manager knows, in memory and in one sealed file.
 *
 * <p>It is read and changed only within {@link #call} or {@link #run}, which happen one at a time
 * and return once the file has all that they saw or did. Work that is refused must throw before its
 * first change: if it throws later, the store takes no more work until it is opened again.
 */
public final class KeyStore implements AutoCloseable {
  private interface Access {
    void run() throws SQLException, IOException;
  }

  private record Outcome<T>(T result, long changesSeen) {}

  private final Path file;
  private final Database database;
  private final SealedTables tables;
  private final Clock clock;
  private final Map<String, Map<List<String>, MessageLite>> records = new HashMap<>();

  /** Fair, so that callers who queued during one flush to disk share the next. */
  private final ReentrantLock lock = new ReentrantLock(true);

  private MasterKey master;
  private long changes;

  /** How many of the changes the file has. */
  private volatile long committed;

  private @Nullable String failure;

  private KeyStore(Path file, MasterKey master, Clock clock) throws SQLException {
    this.file = file;
    this.master = master;
    this.clock = clock;
    this.database = new Database(file);
    this.tables = new SealedTables(database);
  }

  /** Makes a store in an empty file. */
  public static KeyStore create(Path file, MasterKey master, Clock clock) {
    try {
      KeyStore store = new KeyStore(file, master, clock);
      store.run(() -> store.change(() -> store.tables.create(master)));
      return store;
    } catch (SQLException e) {
      throw new KeyStoreException(Problem.OTHER, "cannot make " + file + ": " + e.getMessage(), e);
    }
  }

  /** Opens a store or a backup, and checks all of it. Failures do not name the file. */
  public static KeyStore open(Path file, MasterKey master, Clock clock) {
    try {
      KeyStore store = new KeyStore(file, master, clock);
      try {
        store.tables.load(master, store::remember);
        return store;
      } catch (SQLException | InvalidProtocolBufferException | RuntimeException e) {
        store.close();
        throw e;
      }
    } catch (SQLException e) {
      throw unreadable(e);
    } catch (InvalidProtocolBufferException | InvalidCiphertextException e) {
      throw KeyStoreException.damaged("a record fails its check");
    } catch (FormatException e) {
      throw new KeyStoreException(Problem.OTHER, String.valueOf(e.getMessage()), e);
    }
  }

  public <T> T call(Supplier<T> work) {
    if (lock.isHeldByCurrentThread()) {
      return work.get();
    }
    Outcome<T> outcome = alone(() -> new Outcome<>(work.get(), changes));
    if (committed < outcome.changesSeen()) {
      alone(() -> commitUpTo(outcome.changesSeen()));
    }
    return outcome.result();
  }

  public void run(Runnable work) {
    call(
        () -> {
          work.run();
          return this;
        });
  }

  public long nowMillis() {
    return clock.millis();
  }

  public StoredSettings settings() {
    return find(Kind.SETTINGS).orElseThrow();
  }

  public <V extends MessageLite> Optional<V> find(Kind<V> kind, String... name) {
    requireAlone();
    return Optional.ofNullable(of(kind).get(List.of(name))).map(kind.type()::cast);
  }

  /** In no order. The stream must end before any record of the kind is added or removed. */
  public <V extends MessageLite> Stream<V> all(Kind<V> kind) {
    requireAlone();
    return of(kind).values().stream().map(kind.type()::cast);
  }

  /** Adds a record, or replaces that of the same name. */
  public void put(MessageLite.Builder builder) {
    MessageLite record = builder.build();
    change(() -> tables.put(record));
    remember(record);
  }

  public void remove(MessageLite record) {
    change(() -> tables.remove(record));
    Kind<?> kind = Kind.of(record);
    of(kind).remove(kind.nameOf(record));
  }

  /** Adds to the audit log, in the same transaction as the change that it tells of. */
  public void audit(String actor, String action, String app, String subject) {
    change(
        () ->
            tables.append(
                AuditEntry.newBuilder()
                    .setTimeMillis(nowMillis())
                    .setActor(actor)
                    .setAction(action)
                    .setApp(app)
                    .setSubject(subject)));
  }

  /** A page of the audit log, which is empty past its end. */
  public List<AuditEntry> auditFrom(long number) {
    List<AuditEntry> page = new ArrayList<>();
    access(() -> page.addAll(tables.audit(number)));
    return page;
  }

  public void replaceWrappingKey() {
    change(() -> tables.replaceWrappingKey(master, records(Kind::holdsKeys)));
  }

  public void replaceMasterKey(MasterKey next) {
    change(() -> tables.replaceAllKeys(next, records(kind -> true)));
    master = next;
  }

  /** The bytes of a file that {@link #open} takes, under the same master key. */
  public ByteString snapshot() {
    requireAlone();
    access(tables::commit);
    try {
      Path copy =
          Files.createTempFile(requireNonNull(file.toAbsolutePath().getParent()), ".draft", null);
      try {
        database.copyTo(copy);
        return UnsafeByteOperations.unsafeWrap(Files.readAllBytes(copy));
      } finally {
        Files.delete(copy);
      }
    } catch (IOException | SQLException e) {
      throw new KeyStoreException(Problem.OTHER, "cannot copy " + file + ": " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    lock.lock();
    try {
      failure = "it is closed";
      database.close();
    } catch (SQLException e) {
      throw new KeyStoreException(Problem.OTHER, "cannot close " + file + ": " + e.getMessage(), e);
    } finally {
      lock.unlock();
    }
  }

  private <T> T alone(Supplier<T> work) {
    lock.lock();
    try {
      if (failure != null) {
        throw unusable();
      }
      return wholly(work);
    } finally {
      lock.unlock();
    }
  }

  /** Later changes are left to their own callers, or else each would get a flush of its own. */
  private long commitUpTo(long needed) {
    if (committed < needed) {
      access(tables::commit);
      committed = changes;
    }
    return committed;
  }

  private <T> T wholly(Supplier<T> work) {
    long before = changes;
    try {
      return work.get();
    } catch (RuntimeException | Error e) {
      if (changes != before && failure == null) {
        failure = "a change broke off with " + e.getClass().getSimpleName();
      }
      throw e;
    }
  }

  private void change(Access change) {
    changes++;
    access(change);
  }

  private void access(Access access) {
    requireAlone();
    try {
      access.run();
    } catch (SQLException | IOException e) {
      failure = String.valueOf(e.getMessage());
      throw unusable();
    }
  }

  private KeyStoreException unusable() {
    return new KeyStoreException(
        Problem.OTHER,
        "the key store %s cannot go on (%s); check its disk, and start the server again"
            .formatted(file, failure));
  }

  private void requireAlone() {
    if (!lock.isHeldByCurrentThread()) {
      throw new IllegalStateException("the store is used only within call or run");
    }
  }

  private void remember(MessageLite record) {
    Kind<?> kind = Kind.of(record);
    of(kind).put(kind.nameOf(record), record);
  }

  private Map<List<String>, MessageLite> of(Kind<?> kind) {
    return records.computeIfAbsent(kind.label(), absent -> new HashMap<>());
  }

  private List<MessageLite> records(Predicate<Kind<?>> wanted) {
    return Kind.ALL.stream().filter(wanted).flatMap(kind -> of(kind).values().stream()).toList();
  }

  private static KeyStoreException unreadable(SQLException problem) {
    return switch (SQLiteErrorCode.getErrorCode(problem.getErrorCode())) {
      case SQLITE_BUSY, SQLITE_LOCKED ->
          new KeyStoreException(
              Problem.OTHER, "another process has it open; stop 'keys serve' first", problem);
      case SQLITE_CORRUPT, SQLITE_NOTADB, SQLITE_ERROR ->
          KeyStoreException.damaged("it is cut off, overwritten or no key store");
      default ->
          new KeyStoreException(Problem.OTHER, String.valueOf(problem.getMessage()), problem);
    };
  }
}
