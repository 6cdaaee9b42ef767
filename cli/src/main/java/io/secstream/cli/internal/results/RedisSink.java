package io.secstream.cli.internal.results;

import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.result.Result;
import io.secstream.runtime.internal.stage.OutageException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Transaction;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;

/** Keeps a sorted set for each query and key: each window's last revision, scored by its start. */
public final class RedisSink implements ResultSink {
  private static final int TIMEOUT_MILLIS = 10_000;

  private final String prefix;
  private final ResultLines lines;
  private final Jedis redis;
  private Optional<String> expected = Optional.empty();

  /** Every method throws {@link OutageException} if Redis cannot be reached. */
  public RedisSink(URI address, Plan plan) {
    prefix = "secstream:" + plan.app() + ":results";
    lines = new ResultLines(plan);
    redis = guarded(() -> new Jedis(address, TIMEOUT_MILLIS));
  }

  @Override
  public String place() {
    return "the trusted Redis under " + prefix;
  }

  @Override
  public Optional<String> bookmark() {
    expected = Optional.ofNullable(guarded(() -> redis.get(prefix)));
    return expected;
  }

  @Override
  public void deliver(List<Result> results, String bookmark) {
    if (!guarded(() -> commit(results, bookmark))) {
      throw new OvertakenException("the trusted Redis was emptied, or has another feeder");
    }
    expected = Optional.of(bookmark);
  }

  /** The lines of a key's latest windows, by their start. */
  Map<Long, String> latest(String query, String key, int windows) {
    Map<Long, String> found = new HashMap<>();
    guarded(() -> redis.zrangeWithScores(nameOf(query, key), -windows, -1))
        .forEach(row -> found.put((long) row.getScore(), row.getElement()));
    return found;
  }

  @Override
  public void close() {
    try {
      redis.close();
    } catch (JedisConnectionException e) {
      // It is broken already.
    }
  }

  private boolean commit(List<Result> results, String bookmark) {
    redis.watch(prefix);
    if (!Optional.ofNullable(redis.get(prefix)).equals(expected)) {
      return false;
    }
    try (Transaction changes = redis.multi()) {
      for (Result result : results) {
        String name = nameOf(result.node(), lines.keyOf(result));
        double start = (double) result.windowStartMillis();
        changes.zremrangeByScore(name, start, start);
        if (!result.isWithdrawn()) {
          changes.zadd(name, start, lines.lineOf(result));
        }
      }
      changes.set(prefix, bookmark);
      List<Object> answers = changes.exec();
      for (Object answer : answers == null ? List.of() : answers) {
        if (answer instanceof JedisException refusal) {
          // Redis has run the other commands, so only a delivery from the start is whole again.
          redis.del(prefix);
          throw refusal;
        }
      }
      return answers != null;
    }
  }

  private String nameOf(String query, String key) {
    return prefix + ":" + query + ":" + key;
  }

  private static <T extends @Nullable Object> T guarded(Supplier<T> call) {
    try {
      return call.get();
    } catch (JedisException e) {
      if (e instanceof JedisConnectionException
          || String.valueOf(e.getMessage()).startsWith("LOADING")) {
        throw new OutageException("the trusted Redis cannot be reached: " + e.getMessage(), e);
      }
      throw new RunFailedException(
          "the trusted Redis refuses: " + e.getMessage() + "; check it, and redis.trusted");
    }
  }
}
