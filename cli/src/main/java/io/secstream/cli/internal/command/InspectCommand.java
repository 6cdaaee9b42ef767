package io.secstream.cli.internal.command;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.inspect.RecordText;
import io.secstream.cli.internal.inspect.RecordView;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.compiler.internal.text.TextTable;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.kafka.Catalogue;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.TopicReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code secstream inspect}. */
@Command(
    name = "inspect",
    description =
        "Shows an app's topics, or the records of one, as the cloud sees them. It needs no key.")
public final class InspectCommand implements Runnable {
  private static final int MOST_RECORDS = 100_000;
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final ObjectWriter LINE = JSON.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

  @Spec private CommandSpec command;
  @Mixin private SubmittedApp app;
  @Mixin private ConfigOption config;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TOPIC",
      description = "Such as side, partials or stream.readings. Without it, the topics are listed.")
  private @Nullable String topic;

  @Option(names = "--partition", paramLabel = "N", description = "Shows only this partition.")
  private @Nullable Integer partition;

  @Option(
      names = "--offset",
      paramLabel = "N",
      description = "Starts here; by default the last records are shown.")
  private @Nullable Long offset;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "How many records of each partition; by default 10.")
  private int limit = 10;

  @Option(names = "--json", description = "Prints JSON Lines, with all bytes in hexadecimal.")
  private boolean json;

  @Override
  public void run() {
    if (limit < 1 || limit > MOST_RECORDS) {
      throw new UsageException(
          "--limit takes 1 to " + MOST_RECORDS + "; read further with --offset");
    } else if (offset != null && offset < 0) {
      throw new UsageException("--offset takes 0 or more");
    } else if (topic == null && (offset != null || partition != null)) {
      throw new UsageException("--offset and --partition need a TOPIC, such as side");
    }
    String name = app.name();
    KafkaAccess kafka = config.load().kafka().impatient();
    Map<String, Topic> topics = new LinkedHashMap<>();
    try (Catalogue catalogue = new Catalogue(kafka)) {
      catalogue
          .topicsOf(name)
          .forEach(each -> topics.put(each.name().substring(Topic.prefix(name).length()), each));
    }
    if (topics.isEmpty()) {
      throw new UsageException(
          "Kafka has no topic of an app '" + name + "'; check the name, or submit it");
    } else if (topic == null) {
      list(kafka, topics);
      return;
    }
    Topic chosen = topics.get(topic);
    if (chosen == null) {
      throw new UsageException(
          "app %s has no topic '%s'; %s"
              .formatted(name, topic, Mends.choose(topic, topics.keySet())));
    }
    show(kafka, chosen, new RecordView(topic, json));
  }

  private void list(KafkaAccess kafka, Map<String, Topic> topics) {
    List<List<String>> rows = new ArrayList<>();
    try (Catalogue catalogue = new Catalogue(kafka)) {
      topics.forEach(
          (name, each) -> {
            long offsets = catalogue.offsetsIn(each);
            rows.add(List.of(name, Integer.toString(each.partitions()), Long.toString(offsets)));
            if (json) {
              printJson(
                  JSON.createObjectNode()
                      .put("topic", name)
                      .put("partitions", each.partitions())
                      .put("offsets", offsets));
            }
          });
    }
    if (!json) {
      print(TextTable.render(List.of("topic", "partitions", "offsets"), rows));
    }
  }

  private void show(KafkaAccess kafka, Topic chosen, RecordView view) {
    if (partition != null && (partition < 0 || partition >= chosen.partitions())) {
      throw new UsageException(
          "--partition takes 0 to " + (chosen.partitions() - 1) + " for this topic");
    }
    AtomicLong shown = new AtomicLong();
    for (int number :
        partition == null
            ? IntStream.range(0, chosen.partitions()).toArray()
            : new int[] {partition}) {
      try (TopicReader reader = new TopicReader(kafka, chosen, number)) {
        long oldest = reader.oldest();
        long end = reader.end();
        long stop = shown.get() + limit;
        reader.scan(
            offset == null
                ? startOfLast(reader, oldest, end)
                : Math.min(Math.max(offset, oldest), end),
            end,
            entry -> {
              printRecord(view.of(number, entry));
              return shown.incrementAndGet() < stop;
            });
      }
    }
    if (shown.get() == 0) {
      command.commandLine().getErr().println("There is no such record in " + chosen.name() + ".");
    }
  }

  /** Transactions and compaction leave offsets without records, so the search widens. */
  private long startOfLast(TopicReader reader, long oldest, long end) {
    for (long span = 2L * limit; end - span / 4 > oldest; span *= 4) {
      List<Long> offsets = new ArrayList<>();
      reader.scan(Math.max(oldest, end - span), end, entry -> offsets.add(entry.offset()));
      if (offsets.size() >= limit) {
        return offsets.get(offsets.size() - limit);
      }
    }
    return oldest;
  }

  private void printRecord(JsonNode record) {
    if (json) {
      printJson(record);
    } else {
      print(String.join("\n", RecordText.linesOf(record)));
    }
  }

  private void printJson(JsonNode node) {
    try {
      print(LINE.writeValueAsString(node));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void print(String text) {
    StandardOutput.deliver(text, command.commandLine().getOut());
  }
}
