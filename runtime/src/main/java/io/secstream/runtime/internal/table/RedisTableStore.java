package io.secstream.runtime.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.InvalidProtocolBufferException;
import io.secstream.protocol.internal.wire.TableRow;
import io.secstream.protocol.internal.wire.TableRows;
import io.secstream.runtime.internal.stage.OutageException;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.state.ByteKey;
import java.net.URI;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.InvalidURIException;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Keeps each index as a hash in Redis. An index that is not there, since Redis has lost or dropped
 * it, is built again.
 */
public final class RedisTableStore implements TableStore {
  /** No key is empty, so this field tells a missing row from a missing index. */
  private static final byte[] WHOLE = {};

  private static final Duration LIFETIME = Duration.ofDays(1);

  /** Refusals that end by themselves, or once an operator has made room. */
  private static final Pattern PASSING =
      Pattern.compile("LOADING|BUSY|READONLY|MASTERDOWN|OOM|MISCONF|ERR no such key");

  private static final int TIMEOUT_MILLIS = 10_000;
  private static final int FIELDS_PER_COMMAND = 1000;

  private final URI address;
  private final String app;
  private @Nullable Jedis connection;

  public RedisTableStore(URI address, String app) {
    this.address = address;
    this.app = app;
  }

  /** Why Redis cannot be used, if it cannot. */
  public static Optional<String> problemWith(URI address) {
    try (Jedis redis = new Jedis(address, TIMEOUT_MILLIS)) {
      redis.ping();
      return Optional.empty();
    } catch (InvalidURIException e) {
      return Optional.of("write it as redis://HOST:PORT");
    } catch (JedisException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public List<TableRow> find(
      Index index, ByteKey key, Supplier<Map<ByteKey, List<TableRow>>> whole) {
    String name =
        "secstream:%s:%s:%s:%x:%s"
            .formatted(
                app,
                index.table(),
                index.edition(),
                index.keySet(),
                index.keyColumns().stream().map(String::valueOf).collect(Collectors.joining(",")));
    try {
      if (connection == null) {
        connection = new Jedis(address, TIMEOUT_MILLIS);
      }
      List<byte[]> found = connection.hmget(name.getBytes(UTF_8), WHOLE, key.toBytes());
      if (found.get(0) != null) {
        return found.get(1) == null ? List.of() : TableRows.parseFrom(found.get(1)).getRowsList();
      }
      Map<ByteKey, List<TableRow>> rows = whole.get();
      store(connection, name, rows);
      return rows.getOrDefault(key, List.of());
    } catch (InvalidProtocolBufferException e) {
      throw new StageException("Redis holds damaged rows under " + name + "; delete that key", e);
    } catch (JedisConnectionException e) {
      close();
      throw new OutageException("Redis cannot be reached: " + e.getMessage(), e);
    } catch (JedisDataException e) {
      close();
      if (PASSING.matcher(String.valueOf(e.getMessage())).lookingAt()) {
        throw new OutageException("Redis cannot serve now: " + e.getMessage(), e);
      }
      throw new StageException(
          "Redis refuses the table '" + index.table() + "': " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    Jedis open = connection;
    connection = null;
    if (open != null && open.isConnected()) {
      try {
        open.close();
      } catch (JedisConnectionException e) {
        // It is broken already.
      }
    }
  }

  /** Under another name until it is whole, so that no reader takes a part for all of it. */
  private static void store(Jedis redis, String name, Map<ByteKey, List<TableRow>> rows) {
    byte[] draft = (name + ":" + UUID.randomUUID()).getBytes(UTF_8);
    redis.hset(draft, WHOLE, WHOLE);
    redis.expire(draft, LIFETIME.toSeconds());
    IdentityHashMap<byte[], byte[]> fields = new IdentityHashMap<>();
    for (Iterator<Map.Entry<ByteKey, List<TableRow>>> next = rows.entrySet().iterator();
        next.hasNext(); ) {
      Map.Entry<ByteKey, List<TableRow>> entry = next.next();
      fields.put(
          entry.getKey().toBytes(),
          TableRows.newBuilder().addAllRows(entry.getValue()).build().toByteArray());
      if (fields.size() == FIELDS_PER_COMMAND || !next.hasNext()) {
        redis.hset(draft, fields);
        fields.clear();
      }
    }
    if (redis.hlen(draft) == rows.size() + 1L) {
      redis.rename(draft, name.getBytes(UTF_8));
    } else {
      redis.del(draft);
    }
  }
}
