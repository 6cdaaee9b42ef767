package io.secstream.compiler.internal.explain;

import java.util.ArrayList;
import java.util.List;

/**
 * Draws a plan's graph as SVG, with a lane for each tier. Each box has a row to itself, and arrows
 * run down only between lanes, so none can cross a box.
 */
final class SvgGraph {
  private static final int MARGIN = 16;
  private static final int PADDING = 8;
  private static final int LINE_HEIGHT = 15;
  private static final int TOP = 64;
  private static final int TRACK_WIDTH = 8;

  /** A cell of a 12-pixel monospace font is a little over 7 pixels wide. */
  private static final int BOX_WIDTH = PlanGraph.TEXT_WIDTH * 15 / 2 + 2 * PADDING;

  private static final List<PlanGraph.Lane> LANES = List.of(PlanGraph.Lane.values());

  private final List<PlanGraph.Node> nodes;
  private final int[] tops;
  private final int gutter;
  private final StringBuilder svg = new StringBuilder();

  /** The arrows that leave one box on one side share a track. */
  private record Track(int node, int gutter) {}

  private final List<Track> tracks = new ArrayList<>();

  private SvgGraph(List<PlanGraph.Node> nodes) {
    this.nodes = nodes;
    tops = new int[nodes.size() + 1];
    tops[0] = TOP;
    for (int place = 0; place < nodes.size(); place++) {
      tops[place + 1] = tops[place] + height(place) + MARGIN;
      for (int input : nodes.get(place).inputs()) {
        if (!tracks.contains(track(input, place))) {
          tracks.add(track(input, place));
        }
      }
    }
    int most = tracks.stream().mapToInt(this::numberInGutter).max().orElse(0);
    gutter = 2 * MARGIN + most * TRACK_WIDTH + PADDING;
  }

  static String render(PlanGraph graph) {
    return new SvgGraph(graph.nodes()).draw(graph.title());
  }

  private String draw(String title) {
    int width = left(LANES.size());
    int height = tops[nodes.size()];
    line(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %1$s %2$s' width='%1$s' height='%2$s'"
            + " font-family='monospace' font-size='12' xml:space='preserve'>",
        width, height);
    line(
        "<marker id='tip' viewBox='0 0 8 8' refX='8' refY='4' markerWidth='8' markerHeight='8'"
            + " orient='auto'><path d='M0 0L8 4L0 8z' fill='%s'/></marker>",
        "#444");
    line("<rect width='%s' height='%s' fill='white'/>", width, height);
    text(MARGIN, MARGIN + PADDING, " font-size='16' font-weight='bold'", title);
    for (PlanGraph.Lane lane : LANES) {
      String style = " font-size='14' font-weight='bold' fill='" + lane.outline + "'";
      text(left(LANES.indexOf(lane)), TOP - PADDING, style, lane.heading);
    }
    for (int place = 0; place < nodes.size(); place++) {
      box(place);
      for (int input : nodes.get(place).inputs()) {
        arrow(input, place);
      }
    }
    return svg.append("</svg>\n").toString();
  }

  private void box(int place) {
    PlanGraph.Node node = nodes.get(place);
    int x = left(lane(place));
    line(
        "<rect x='%s' y='%s' width='%s' height='%s' rx='6' fill='%s' stroke='%s'/>",
        x, tops[place], BOX_WIDTH, height(place), node.lane().fill, node.lane().outline);
    int y = tops[place] + PADDING / 2;
    for (String name : node.name()) {
      y += LINE_HEIGHT;
      text(x + PADDING, y, " font-weight='bold'", name);
    }
    for (String step : node.text()) {
      y += LINE_HEIGHT;
      text(x + PADDING, y, "", step);
    }
  }

  /** It leaves near the bottom of the one box, and arrives near the top of the other. */
  private void arrow(int from, int to) {
    Track track = track(from, to);
    int x = left(track.gutter()) + BOX_WIDTH + MARGIN + numberInGutter(track) * TRACK_WIDTH;
    line(
        "<path d='M%s %sH%sV%sH%s' fill='none' stroke='#444' marker-end='url(#tip)'/>",
        sideFacing(x, from),
        tops[from] + height(from) - MARGIN,
        x,
        tops[to] + MARGIN,
        sideFacing(x, to));
  }

  /** A gutter has the number of the lane to its left. */
  private Track track(int from, int to) {
    return new Track(from, lane(to) < lane(from) ? lane(from) - 1 : lane(from));
  }

  private int numberInGutter(Track track) {
    return tracks.stream()
        .filter(other -> other.gutter() == track.gutter())
        .toList()
        .indexOf(track);
  }

  private int sideFacing(int x, int place) {
    int left = left(lane(place));
    return x < left ? left : left + BOX_WIDTH;
  }

  private int lane(int place) {
    return LANES.indexOf(nodes.get(place).lane());
  }

  private int left(int lane) {
    return MARGIN + lane * (BOX_WIDTH + gutter);
  }

  private int height(int place) {
    PlanGraph.Node node = nodes.get(place);
    return (node.name().size() + node.text().size()) * LINE_HEIGHT + 2 * PADDING;
  }

  private void text(int x, int y, String style, String text) {
    line("<text x='%s' y='%s'%s>%s</text>", x, y, style, PlanGraph.escaped(text));
  }

  @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are no dependency of ours.
  private void line(String format, Object... values) {
    svg.append(format.formatted(values)).append('\n');
  }
}
