package dev.baton.admin.web;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** The live page: a summary of all channels, and cards. Its script only fetches it anew, so all of it is escaped here. */
final class LivePage {
    /** With more channels than this, each card has a page of its own. */
    private static final int MOST_CARDS = 4;

    private static final Comparator<ChannelView> TROUBLED_FIRST = Comparator.comparing(
                    (ChannelView view) -> !view.health().isAlarming())
            .thenComparing(view -> view.health().trouble() == null)
            .thenComparing(view -> view.health().state(), Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(ChannelView::name);

    private record Count(long number, String verdict, String tone) {}

    private LivePage() {}

    /** @param query {@code channel=NAME} for one card alone. A channel's name needs no escaping in a URL */
    static String html(List<ChannelView> views, String query) {
        List<ChannelCard> all =
                views.stream().sorted(TROUBLED_FIRST).map(ChannelCard::new).toList();
        List<ChannelCard> chosen = all.stream()
                .filter(card -> query.equals("channel=" + card.name()))
                .toList();
        Map<String, Count> counts = new LinkedHashMap<>();
        for (ChannelCard card : all) {
            counts.merge(
                    card.verdict(),
                    new Count(1, card.verdict(), card.tone()),
                    (sum, one) -> new Count(sum.number() + 1, sum.verdict(), sum.tone()));
        }
        StringJoiner title = new StringJoiner(", ").setEmptyValue("starting");
        counts.values().forEach(count -> title.add((all.size() == 1 ? "" : count.number() + " ") + count.verdict()));
        boolean several = all.size() > 1;
        return Templates.render(
                LivePage.class,
                "live.html",
                Map.of(
                        "title",
                        title,
                        "counts",
                        several ? List.copyOf(counts.values()) : List.of(),
                        "back",
                        several && !chosen.isEmpty(),
                        "rows",
                        several && chosen.isEmpty() ? all : List.of(),
                        "cards",
                        !chosen.isEmpty() || all.size() > MOST_CARDS ? chosen : all,
                        "none",
                        all.isEmpty()));
    }
}
