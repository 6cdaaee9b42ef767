package io.secstream.compiler.internal.appfile;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;

/** Refuses a file by its events, before anything recurses into it or follows its aliases. */
final class YamlLimits {
  static final int MAX_BYTES = 1 << 20;
  static final int MAX_ALIASES = 200;
  private static final int MAX_DEPTH = 16;

  /** The size of a collection that has not yet ended. */
  private static final long OPEN = -1;

  private record Opening(Optional<Anchor> anchor, long charsBefore) {}

  private final YamlFile file;
  private final Deque<Opening> openings = new ArrayDeque<>();
  private final Map<Anchor, Long> charsByAnchor = new HashMap<>();
  private long chars;
  private int aliases;
  private int documents;

  YamlLimits(YamlFile file) {
    this.file = file;
  }

  void check(Event event) {
    if (event instanceof DocumentStartEvent) {
      require(++documents == 1, event, "a second document starts here; give each app its own file");
    } else if (event instanceof ScalarEvent scalar) {
      requireUntagged(scalar.getTag(), event);
      long length = scalar.getValue().length() + 1L;
      scalar.getAnchor().ifPresent(anchor -> charsByAnchor.put(anchor, length));
      chars += length;
    } else if (event instanceof CollectionStartEvent start) {
      requireUntagged(start.getTag(), event);
      require(
          openings.size() < MAX_DEPTH, event, "this nests more than " + MAX_DEPTH + " levels deep");
      start.getAnchor().ifPresent(anchor -> charsByAnchor.put(anchor, OPEN));
      openings.push(new Opening(start.getAnchor(), chars++));
    } else if (event instanceof CollectionEndEvent) {
      Opening opening = openings.pop();
      opening
          .anchor()
          .ifPresent(anchor -> charsByAnchor.replace(anchor, OPEN, chars - opening.charsBefore()));
    } else if (event instanceof AliasEvent alias) {
      expand(alias);
    }
  }

  private void expand(AliasEvent alias) {
    long length = charsByAnchor.getOrDefault(alias.getAlias(), 0L);
    require(++aliases <= MAX_ALIASES, alias, "a file may use at most " + MAX_ALIASES + " aliases");
    require(length != OPEN, alias, "this alias stands within what it repeats; write the keys out");
    chars += length;
    require(
        chars <= MAX_BYTES,
        alias,
        "with its aliases written out, an app file may have at most 1 MiB; repeat less");
  }

  private void requireUntagged(Optional<String> tag, Event event) {
    require(tag.isEmpty(), event, "YAML tags are not read; quote text that starts with '!'");
  }

  private void require(boolean condition, Event event, String problem) {
    if (!condition) {
      throw file.problem(event.getStartMark(), problem);
    }
  }
}
