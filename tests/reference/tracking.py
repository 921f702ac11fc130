"""OpenCV's Kalman filter."""

import cv2
import numpy as np


def follow(points, drift, noise):
    """`points` is [frames, 2]. The track starts at the first, with no speed."""
    kalman = cv2.KalmanFilter(4, 2, 0, cv2.CV_64F)
    kalman.transitionMatrix = np.eye(4) + np.eye(4, k=2)
    kalman.measurementMatrix = np.eye(2, 4)
    kalman.processNoiseCov = drift * np.eye(4)
    kalman.measurementNoiseCov = noise * np.eye(2)
    kalman.errorCovPost = 100 * np.eye(4)
    kalman.statePost = np.append(points[0], [0, 0])[:, None].astype(float)
    for point in points[1:]:
        kalman.predict()
        kalman.correct(point[:, None].astype(float))
    return {"state": kalman.statePost, "covariance": kalman.errorCovPost}
