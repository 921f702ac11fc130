"""Regions, polygons, rotated boxes and assignment, by OpenCV, SciPy and Shapely."""

import cv2
import numpy as np
import shapely
import shapely.affinity
from scipy import ndimage, optimize


def blobs(seed, height, width, smoothness, share):
    """A mask of smoothed noise, of which this share is set."""
    field = ndimage.gaussian_filter(np.random.default_rng(seed).random((height, width)), smoothness)
    return field > np.quantile(field, 1 - share)


def components(mask, connectivity):
    labels, count = ndimage.label(mask != 0, np.ones((3, 3)) if connectivity == 8 else None)
    ids = np.arange(1, count + 1)
    boxes = [[x.start, y.start, x.stop, y.stop] for y, x in ndimage.find_objects(labels)]
    return {
        "count": count,
        "labels": labels.astype(np.int32),
        "boxes": np.array(boxes, np.int32).reshape(-1, 4),
        "areas": np.bincount(labels.ravel())[1:].astype(np.int32),
        "centroids": np.array(ndimage.center_of_mass(labels > 0, labels, ids)).reshape(-1, 2)[:, ::-1],
    }


def contours(mask, holes=False):
    mode = cv2.RETR_LIST if holes else cv2.RETR_EXTERNAL
    found, _ = cv2.findContours((mask != 0).astype(np.uint8), mode, cv2.CHAIN_APPROX_SIMPLE)
    return [contour.reshape(-1, 2).tolist() for contour in found]


def measures(points):
    return {
        "area": cv2.contourArea(points),
        "orientedArea": cv2.contourArea(points, True),
        "length": cv2.arcLength(points, True),
        "openLength": cv2.arcLength(points, False),
    }


def hull(points):
    return cv2.convexHull(points).reshape(-1, 2)


def rectangle(points):
    return cv2.boxPoints(cv2.minAreaRect(points))


def distance_outside(corners, points):
    """How far the farthest of the points lies outside the polygon."""
    return shapely.distance(shapely.MultiPoint(corners).convex_hull, shapely.points(points)).max()


def simplified(points, tolerance, closed):
    return cv2.approxPolyDP(points, tolerance, closed).reshape(-1, 2)


def filled(polygons, width, height):
    return cv2.fillPoly(np.zeros((height, width), np.uint8), [np.array(p, np.int32) for p in polygons], 1) != 0


def polygons_of(mask, tolerance, least_area):
    outlines = [np.array(contour, np.int32) for contour in contours(mask)]
    return [simplified(o, tolerance, True).tolist() for o in outlines if cv2.contourArea(o) >= least_area]


def outline(box):
    x, y, width, height, angle = map(float, box)
    upright = shapely.box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
    return shapely.affinity.rotate(upright, angle, (x, y), use_radians=True)


def rotated_iou(a, b):
    first, second = np.array([outline(box) for box in a])[:, None], np.array([outline(box) for box in b])
    shared = shapely.area(shapely.intersection(first, second))
    return shared / (shapely.area(first) + shapely.area(second) - shared)


def opencv_overlap(a, b):
    """The area that two boxes share, for OpenCV's sense of the angle."""
    first, second = (((x, y), (w, h), np.degrees(angle)) for x, y, w, h, angle in (a, b))
    return cv2.contourArea(cv2.rotatedRectangleIntersection(first, second)[1])


def rotated_nms(boxes, scores, score_threshold, iou_threshold):
    rectangles = [((x, y), (w, h), np.degrees(angle)) for x, y, w, h, angle in boxes.tolist()]
    return np.ravel(cv2.dnn.NMSBoxesRotated(rectangles, scores.tolist(), score_threshold, iou_threshold)).tolist()


def assignment(cost, maximize):
    """The rows and the columns, or None if there is no assignment."""
    try:
        return [side.tolist() for side in optimize.linear_sum_assignment(cost, maximize)]
    except ValueError:
        return None
