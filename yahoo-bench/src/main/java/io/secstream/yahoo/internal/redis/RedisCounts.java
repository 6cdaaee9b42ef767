package io.secstream.yahoo.internal.redis;

import static java.util.Objects.requireNonNull;

import io.secstream.yahoo.internal.workload.CampaignWindow;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Response;

/**
 * The counts in Redis, laid out as Yahoo's tools read them. Not thread-safe.
 *
 * <p>The set {@code campaigns} names a hash for each campaign. That maps a window's start to the
 * name of the window's hash, and {@code windows} to the name of a list of the starts. A window's
 * hash has {@code seen_count} and {@code time_updated}.
 */
public final class RedisCounts implements AutoCloseable {
  private static final String CAMPAIGNS = "campaigns";
  private static final String WINDOWS = "windows";
  private static final String COUNT = "seen_count";
  private static final String UPDATED = "time_updated";
  private static final int TIMEOUT_MILLIS = 30_000;

  /** A window as Redis has it. */
  public record Stored(long views, long updatedMillis) {}

  private interface Change {
    void apply(Pipeline commands, String hash, long views);
  }

  private final Jedis redis;

  public RedisCounts(URI address) {
    redis = new Jedis(address, TIMEOUT_MILLIS);
  }

  public void add(Map<CampaignWindow, Long> views) {
    write(views, (commands, hash, more) -> commands.hincrBy(hash, COUNT, more));
  }

  public void set(Map<CampaignWindow, Long> views) {
    write(views, (commands, hash, all) -> commands.hset(hash, COUNT, Long.toString(all)));
  }

  /** Finds every window by following the layout, a round trip for each level. */
  public Map<CampaignWindow, Stored> read() {
    Map<String, Map<String, String>> campaigns =
        askEach(redis.smembers(CAMPAIGNS), Pipeline::hgetAll);
    Map<String, List<String>> starts =
        askEach(
            campaigns.keySet(),
            (commands, campaign) -> commands.lrange(fieldOf(campaigns, campaign, WINDOWS), 0, -1));
    List<CampaignWindow> windows = new ArrayList<>();
    starts.forEach(
        (campaign, each) ->
            each.forEach(
                start -> windows.add(new CampaignWindow(campaign, Long.parseLong(start)))));
    Map<CampaignWindow, String> hashes =
        askEach(windows, (commands, window) -> commands.hget(window.campaign(), startOf(window)));
    Map<CampaignWindow, Stored> stored = new HashMap<>();
    askEach(windows, (commands, window) -> commands.hmget(hashes.get(window), COUNT, UPDATED))
        .forEach(
            (window, both) ->
                stored.put(
                    window, new Stored(Long.parseLong(both.get(0)), Long.parseLong(both.get(1)))));
    return stored;
  }

  @Override
  public void close() {
    redis.close();
  }

  /** The time is taken once Redis has the counts, and a window is listed once it has its time. */
  private void write(Map<CampaignWindow, Long> views, Change change) {
    Map<CampaignWindow, Long> added =
        askEach(
            views.keySet(),
            (commands, window) -> {
              change.apply(commands, hashOf(window), requireNonNull(views.get(window)));
              return commands.hsetnx(window.campaign(), startOf(window), hashOf(window));
            });
    String now = Long.toString(System.currentTimeMillis());
    try (Pipeline commands = redis.pipelined()) {
      added.forEach(
          (window, isNew) -> {
            commands.hset(hashOf(window), UPDATED, now);
            if (isNew == 1) {
              String list = window.campaign() + ":" + WINDOWS;
              commands.lpush(list, startOf(window));
              commands.hset(window.campaign(), WINDOWS, list);
              commands.sadd(CAMPAIGNS, window.campaign());
            }
          });
    }
  }

  private <K, V> Map<K, V> askEach(
      Collection<K> keys, BiFunction<Pipeline, K, Response<V>> question) {
    Map<K, Response<V>> pending = new HashMap<>();
    try (Pipeline commands = redis.pipelined()) {
      keys.forEach(key -> pending.put(key, question.apply(commands, key)));
    }
    Map<K, V> answers = new HashMap<>();
    pending.forEach((key, answer) -> answers.put(key, answer.get()));
    return answers;
  }

  private static String fieldOf(
      Map<String, Map<String, String>> hashes, String hash, String field) {
    return requireNonNull(requireNonNull(hashes.get(hash)).get(field));
  }

  private static String hashOf(CampaignWindow window) {
    return window.campaign() + ":" + window.startMillis();
  }

  private static String startOf(CampaignWindow window) {
    return Long.toString(window.startMillis());
  }
}
