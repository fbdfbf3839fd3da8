package dev.baton.io.relay;

import dev.baton.applier.binlog.Boundary;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventHeader;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.RotateEvent;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;

/**
 * The preamble that lets a relay file stand alone: the magic, a copy of the source's format description, the GTIDs so
 * far, and a rotate event with the source's position. That event has server id 0 if the GTIDs alone tell the place.
 */
final class RelayFile {
    private static final int START_TIME_OFFSET = Event.HEADER_LENGTH + 52;

    private RelayFile() {}

    static byte[] preamble(Boundary start, Event format) {
        Position position = start.position();
        EventHeader gtids = new EventHeader(
                format.timestamp(),
                EventType.PREVIOUS_GTIDS,
                format.serverId(),
                0,
                Event.FLAG_RELAY_LOG | Event.FLAG_IGNORABLE);
        RotateEvent place = new RotateEvent(position.file(), position.offset());
        return new ByteSink()
                .bytes(EventReader.magic())
                .bytes(copyOf(format))
                .bytes(gtids.build(position.gtids().encode(), format.format().hasChecksums()))
                .bytes(place.encode(start.byOffset() ? format.serverId() : 0, Event.FLAG_ARTIFICIAL, format.format()))
                .toArray();
    }

    /** Without the start-up time, which would tell readers that the source has just restarted. */
    private static byte[] copyOf(Event format) {
        ByteSink copy = new ByteSink().bytes(format.bytes());
        copy.setLittleEndian(Event.END_POSITION_OFFSET, 0, 4);
        copy.setLittleEndian(Event.FLAGS_OFFSET, Event.FLAG_ARTIFICIAL, 2);
        copy.setLittleEndian(START_TIME_OFFSET, 0, 4);
        int end = copy.size() - Event.CHECKSUM_LENGTH;
        copy.setLittleEndian(end, Event.checksum(copy.array(), end), Event.CHECKSUM_LENGTH);
        return copy.toArray();
    }

    /** @throws EOFException if the file is too short for its magic */
    static EventReader open(Path file) throws IOException {
        FileInputStream in = new FileInputStream(file.toFile());
        if (in.available() < EventReader.MAGIC_LENGTH) {
            in.close();
            throw new EOFException(file + " ends inside its preamble");
        }
        return EventReader.fromStart(in, file.toString());
    }

    static Boundary startOf(Path file) throws IOException {
        try (EventReader reader = open(file)) {
            return readPreamble(reader, file).boundary();
        }
    }

    static LogState readPreamble(EventReader reader, Path file) throws IOException {
        Event format = expect(reader, EventType.FORMAT_DESCRIPTION, file);
        GtidSet gtids =
                GtidSet.decode(expect(reader, EventType.PREVIOUS_GTIDS, file).body());
        Event rotate = expect(reader, EventType.ROTATE, file);
        RotateEvent place = RotateEvent.parse(rotate);
        return new LogState(
                new Boundary(new Position(gtids, place.file(), place.offset()), rotate.serverId() != 0), format);
    }

    private static Event expect(EventReader reader, int type, Path file) throws IOException {
        Event event = reader.next();
        if (event == null) {
            throw new EOFException(file + " ends inside its preamble");
        }
        if (event.type() != type) {
            throw RelayFolder.damaged(file + " does not start as baton's relay files do.");
        }
        return event;
    }
}
